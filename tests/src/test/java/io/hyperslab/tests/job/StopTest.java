package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.job.Saver.Hearing;
import io.hyperslab.tests.support.Background;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Notes;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SIGTERM lets a program save its work, and leaves nothing else behind. */
class StopTest {
  private static final String QUICK = "-XX:TieredStopAtLevel=1";
  private static final int TERMINATED = 128 + 15;

  @TempDir Path folder;
  @TempDir Path memory;

  @ParameterizedTest
  @EnumSource
  void theLauncherPassesTheSignalOnAndWaits(Hearing hearing) throws IOException {
    ProcessBuilder run =
        Cli.command("run", "-np", 2, QUICK, Saver.class.getName(), folder, hearing);
    run.environment().put("HYPERSLAB_SHM_DIR", memory.toString());
    try (var job = new Background(run)) {
      awaitRanks();
      job.handle().destroy();
      assertThat(job.result().status()).isEqualTo(TERMINATED);
    }
    assertOutcome(hearing);
  }

  @ParameterizedTest
  @EnumSource
  void ranksThatNoLauncherStartedStopTogetherWhenOneIsTold(Hearing hearing) throws IOException {
    try (Background first = start(0, hearing);
        Background second = start(1, hearing)) {
      awaitRanks();
      Notes.await(
          "the end of the meeting", () -> Files.notExists(folder.resolve(".hyperslab-job-")));
      first.handle().destroy();
      assertThat(first.result().status()).isEqualTo(hearing == Hearing.ASKING ? 0 : TERMINATED);
      assertThat(second.result().status()).isEqualTo(hearing == Hearing.DEAF ? 1 : 0);
    }
    assertOutcome(hearing);
  }

  @Test
  void theDraftOfAKilledWriterIsDeletedByTheNextButALiveOneIsNot() throws IOException {
    try (var writer =
        new Background(Jvm.command(List.of(QUICK), Saver.class, folder, Hearing.DEAF))) {
      new Notes(folder).processOf(0);
      Jvm.run(List.of(QUICK), Creator.class, folder.resolve("beside.nc")).ok();
      assertThat(hidden()).hasSize(1);
      writer.handle().destroyForcibly();
      writer.result();
    }
    assertThat(hidden()).hasSize(1);
    Creator.main(new String[] {folder.resolve("next.nc").toString()});
    assertThat(hidden()).isEmpty();
  }

  /** Requires that every rank saved the same step. */
  static void assertSaved(Path folder) throws IOException {
    try (ArrayFile file = ArrayFile.open(folder.resolve(Saver.CHECKPOINT))) {
      long[] steps = file.readLongs(file.variable("step"));
      assertThat(steps).hasSize(2).containsOnly(Math.max(1, steps[0]));
    }
  }

  private void assertOutcome(Hearing hearing) throws IOException {
    if (hearing == Hearing.DEAF) {
      assertThat(folder.resolve(Saver.CHECKPOINT)).doesNotExist();
    } else {
      assertSaved(folder);
    }
    assertThat(hidden()).isEmpty();
    assertThat(memory).isEmptyDirectory();
  }

  private List<Path> hidden() throws IOException {
    try (var entries = Files.list(folder)) {
      return entries.filter(entry -> entry.getFileName().toString().startsWith(".")).toList();
    }
  }

  private void awaitRanks() throws IOException {
    new Notes(folder).processOf(0);
    new Notes(folder).processOf(1);
  }

  private Background start(int rank, Hearing hearing) throws IOException {
    ProcessBuilder command =
        Tools.command(
            Jvm.JAVA,
            Jvm.flags(),
            QUICK,
            "-cp",
            Jvm.classPath(),
            Saver.class.getName(),
            folder,
            hearing);
    command
        .environment()
        .putAll(
            Map.of(
                "HYPERSLAB_RANK",
                "" + rank,
                "HYPERSLAB_SIZE",
                "2",
                "HYPERSLAB_JOB_DIR",
                folder.toString(),
                "HYPERSLAB_SHM_DIR",
                memory.toString()));
    return new Background(command);
  }

  /** Creates an empty file. */
  static final class Creator {
    private Creator() {}

    public static void main(String[] args) throws IOException {
      ArrayFile.create(Path.of(args[0]), Cdf.V5, Schema.builder().build()).close();
    }
  }
}
