package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.hyperslab.tests.support.Background;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Notes;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of a job of real processes when one of them goes. */
class FailureTest {
  private static final Duration PROMISE = Duration.ofSeconds(5);

  @TempDir Path folder;
  @TempDir Path memory;
  private final List<ProcessHandle> ranks = new ArrayList<>();
  private Notes notes;

  @BeforeEach
  void openNotes() {
    notes = new Notes(folder);
  }

  @AfterEach
  void nothingIsLeft() {
    try {
      assertThat(ranks).isNotEmpty().allMatch(Jobs::hasEnded);
      assertThat(memory).isEmptyDirectory();
    } finally {
      ranks.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private ProcessBuilder mishap(String how, Object... options) {
    return Jobs.run(
        memory, "-np", Mishap.RANKS, List.of(options), Mishap.class.getName(), how, folder);
  }

  private void awaitRanks() throws IOException {
    for (int rank = 0; rank < Mishap.RANKS; rank++) {
      ranks.add(Jobs.rank(notes, rank));
    }
  }

  /** The rank that waits hears in time, and the rank that computes hears at its next call. */
  private void assertOthersHear(Instant since, String cause) throws IOException {
    assertThat(notes.timeOf("told-0")).isBefore(since.plus(PROMISE));
    assertThat(notes.read("told-0")).containsPattern(cause).contains("barrier");
    notes.write("next-call", "");
    assertThat(notes.read("told-2")).containsPattern(cause).contains("allReduce");
  }

  private static void assertOneMessage(Tools.Result result, String pattern) {
    assertThat(result.err().lines()).singleElement().asString().containsPattern(pattern);
    assertThat(result.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "processes, throws, rank 1, rank 1 threw java.lang.ArithmeticException: no such number",
    "threads, throws, rank 1, rank 1 threw java.lang.ArithmeticException: no such number",
    "processes, exits, rank 1 exited without leaving, rank 1 exited without leaving the job",
    "processes, returns, rank 1, rank 1",
    "processes, aborts, the mesh is tangled, rank 1.*the mesh is tangled"
  })
  void aRankThatGivesUpFailsTheOthers(String kind, String how, String told, String reported)
      throws IOException {
    try (var job = new Background(mishap(how, "--ranks", kind))) {
      awaitRanks();
      notes.write("go", "");
      assertOthersHear(notes.timeOf("go"), told);
      assertOneMessage(job.result(), reported);
    }
  }

  @ParameterizedTest
  @CsvSource({"ipc", "udp"})
  void aKilledRankIsNamedAndItsTraceSurvives(String transport) throws IOException {
    Path trace = folder.resolve("trace");
    try (var job = new Background(mishap("", "--transport", transport, "--trace", trace))) {
      awaitRanks();
      ranks.get(1).destroyForcibly();
      assertOthersHear(Instant.now(), "^rank 1 ");
      assertOneMessage(job.result(), "^hyperslab: rank 1 (was killed by signal 9|on .* has died)");
    }
    Path timeline = folder.resolve("timeline.json");
    assertThat(Cli.run("trace", trace, "--timeline", timeline).ok())
        .containsPattern("(?m)^barrier +4 ")
        .contains("rank 1: stopped after barrier")
        .containsPattern("rank 0: .*was told: rank 1 ");
    JsonElement json = JsonParser.parseString(Files.readString(timeline));
    assertThat(json.getAsJsonObject().getAsJsonArray("traceEvents"))
        .map(JsonElement::getAsJsonObject)
        .filteredOn(event -> event.get("name").getAsString().equals("barrier"))
        .map(event -> event.get("pid").getAsInt())
        .containsExactly(1, 1, 2, 3);
  }

  @Test
  void aRankThatNeverCallsAgainIsKilled() throws IOException {
    try (var job = new Background(mishap("halts", "-Dhyperslab.grace.seconds=0"))) {
      awaitRanks();
      notes.write("go", "");
      assertOneMessage(job.result(), "^hyperslab: rank 1 exited with status 3$");
    }
  }

  @ParameterizedTest
  @CsvSource({"ipc, true", "udp, true", "ipc, false"})
  void theRanksEndWithTheirLauncher(String transport, boolean forcibly) throws IOException {
    try (var job = new Background(mishap("", "--transport", transport))) {
      awaitRanks();
      assertThat(memory).isNotEmptyDirectory();
      assertThat(forcibly ? job.handle().destroyForcibly() : job.handle().destroy()).isTrue();
      assertThat(job.result().status()).isNotZero();
      Notes.await("the end of the ranks", () -> ranks.stream().allMatch(Jobs::hasEnded));
    }
  }
}
