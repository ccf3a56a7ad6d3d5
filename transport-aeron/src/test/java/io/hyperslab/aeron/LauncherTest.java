package io.hyperslab.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherTest {
  private static final String FRAMES = Frames.class.getName();

  @TempDir Path notes;
  @TempDir Path memory;

  @BeforeEach
  void useOwnSharedMemory() {
    System.setProperty(Setting.SHM_DIR.property(), memory.toString());
  }

  @AfterEach
  void nothingIsLeft() {
    System.clearProperty(Setting.SHM_DIR.property());
    assertThat(memory).isEmptyDirectory();
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  private void run(Launcher launcher, String scenario) throws IOException {
    launcher.withJvmOptions(Processes.QUICK).run(FRAMES, List.of(scenario, notes.toString()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void framesArriveWholeAndInOrder(boolean udp) throws IOException {
    run(Launcher.ranks(3).withUdp(udp), "exchange");
    assertThat(notes.resolve("done-2")).hasContent(udp ? "host 2" : "host 0");
  }

  @ParameterizedTest
  @CsvSource({
    "halts, rank 1 exited with status 3",
    "never-joins, rank 1 exited without joining the job"
  })
  void aRankThatGoesEarlyFailsTheOthers(String scenario, String message) {
    assertThatThrownBy(() -> run(Launcher.ranks(2), scenario))
        .isInstanceOf(JobFailedException.class)
        .hasMessage(message);
  }

  @Test
  void anExceptionIsPreferredToItsConsequences() {
    assertThatThrownBy(() -> run(Launcher.ranks(2), "throws"))
        .hasMessage("rank 1 threw java.lang.ArithmeticException: no such number");
    assertThat(notes.resolve("told-0")).hasContent("rank 1 left early");
  }

  @Test
  void aRankKilledInsideACallShowsWhere() throws Exception {
    Path folder = notes.resolve("trace");
    try (ExecutorService killer = Executors.newSingleThreadExecutor()) {
      Future<Boolean> killed =
          killer.submit(() -> processOf(0).isAlive() && processOf(1).destroyForcibly());
      assertThatThrownBy(() -> run(Launcher.ranks(2).withTrace(folder), "waits"))
          .hasMessageStartingWith("rank 1 ");
      assertThat(killed.get()).isTrue();
    }
    assertThat(notes.resolve("told-0")).content().startsWith("rank 1 ");
    StringBuilder summary = new StringBuilder();
    Trace.read(folder).summary(summary);
    assertThat(summary)
        .contains("rank 1: stopped in receive with rank 0 (24 bytes)")
        .containsOnlyOnce("was told: rank 1 ");
  }

  @Test
  void aSourceFileRunsWithItsNeighboursOptionsAndArguments() throws IOException {
    Files.writeString(notes.resolve("Helper.java"), "class Helper { static int one = 1; }");
    Path source =
        Files.writeString(
            notes.resolve("Say.java"),
            """
            \uFEFFvoid main(String[] args) throws Exception {
              Path note = Path.of(args[0], "said-" + System.getProperty("hyperslab.rank"));
              Files.writeString(note, args[1] + System.getProperty("word") + Helper.one);
              if (System.getProperty("hyperslab.rank").equals("1")) throw new Error("late");
            }
            """);
    assertThatThrownBy(() ->
            Launcher.ranks(2)
                .withJvmOptions(List.of("-Dword=a b"))
                .run(source.toString(), List.of(notes.toString(), "@x 'y' ")))
        .hasMessage("rank 1 threw java.lang.Error: late at Say.main(Say.java:4)");
    assertThat(notes.resolve("said-0")).hasContent("@x 'y' a b1");
  }

  @Test
  void aProgramThatCannotStartGivesOneMessage() throws IOException {
    Path broken = Files.writeString(notes.resolve("Broken.java"), "class Broken { int i = ; }");
    Launcher launcher = Launcher.ranks(2).withJvmOptions(Processes.QUICK);
    assertThatThrownBy(() -> launcher.run(broken.toString(), List.of()))
        .hasMessageContainingAll("does not compile", "Broken.java:1");
    assertThatThrownBy(() -> launcher.run("Missing.java", List.of()))
        .hasMessage("Missing.java: no such source file");
    assertThatThrownBy(() -> launcher.run("no.Such", List.of()))
        .hasMessageEndingWith("the class no.Such is not on the class path");
    assertThatThrownBy(() -> launcher.withUdp(true).withThreads(true)).hasMessageContaining("UDP");
    assertThatThrownBy(() -> Launcher.ranks(0)).isInstanceOf(IllegalArgumentException.class);
  }

  private ProcessHandle processOf(int rank) throws IOException {
    return Processes.of(notes, rank);
  }
}
