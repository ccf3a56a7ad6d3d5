package io.hyperslab.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks that something else starts, on loopback. */
class JoinTest {
  @TempDir Path notes;
  @TempDir Path memory;
  @TempDir Path meeting;
  private final List<Process> started = new ArrayList<>();

  @AfterEach
  void stopWhatIsLeft() {
    started.forEach(Process::destroyForcibly);
    started.forEach(Processes::statusOf);
  }

  /** Starts a rank for each letter, which names its host. */
  private List<Process> start(String hosts, String scenario, Path folder) throws IOException {
    List<Process> ranks = new ArrayList<>();
    for (int rank = 0; rank < hosts.length(); rank++) {
      ProcessBuilder builder = Processes.rank(memory, rank, scenario, folder);
      builder
          .environment()
          .putAll(
              Map.of(
                  "HYPERSLAB_RANK",
                  "" + rank,
                  "HYPERSLAB_SIZE",
                  "" + hosts.length(),
                  "HYPERSLAB_JOB_DIR",
                  meeting.toString(),
                  "HYPERSLAB_HOST",
                  hosts.substring(rank, rank + 1)));
      ranks.add(start(builder));
    }
    return ranks;
  }

  private Process start(ProcessBuilder builder) throws IOException {
    started.add(builder.start());
    return started.getLast();
  }

  private void assertSucceed(List<Process> ranks) throws IOException {
    for (int rank = 0; rank < ranks.size(); rank++) {
      int status = Processes.statusOf(ranks.get(rank));
      assertThat(Files.readString(notes.resolve("log-" + rank))).isEmpty();
      assertThat(status).isZero();
    }
  }

  @Test
  void tasksOfSlurmMeetInTheWorkingDirectory() throws IOException {
    for (int rank = 0; rank < 4; rank++) {
      ProcessBuilder builder = Processes.rank(memory, rank, "exchange", notes);
      builder
          .directory(meeting.toFile())
          .environment()
          .putAll(
              Map.of(
                  "SLURM_PROCID",
                  "" + rank,
                  "SLURM_STEP_NUM_TASKS",
                  "4",
                  "SLURM_JOB_ID",
                  "7",
                  "SLURM_STEP_ID",
                  "0",
                  "HYPERSLAB_MTU_BYTES",
                  rank % 2 == 0 ? "9000" : "20000",
                  "HYPERSLAB_TERM_BYTES",
                  rank % 2 == 0 ? "1048576" : "262144",
                  "HYPERSLAB_HOST",
                  "node" + rank % 2));
      start(builder);
    }
    assertSucceed(started);
    assertThat(notes.resolve("done-2")).hasContent("host 0");
    assertThat(notes.resolve("done-3")).hasContent("host 1");
    assertThat(memory).isEmptyDirectory();
    assertThat(meeting).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({
    "aba, fails, 'rank 1 gave up: température ≠ 温度'",
    "ab, exits, rank 1 exited without leaving the job",
    "aab, halts, rank 1 died without leaving the job"
  })
  void aFailureReachesEveryHost(String hosts, String scenario, String message) throws IOException {
    start(hosts, scenario, notes).forEach(Processes::statusOf);
    for (int rank = 0; rank < hosts.length(); rank += 2) {
      assertThat(Files.readString(notes.resolve("told-" + rank))).isEqualTo(message);
    }
    assertThat(memory).isEmptyDirectory();
  }

  @Test
  @Tag("heavy")
  void aDeadDriverFailsAllAndWhatItLeftIsSwept() throws IOException {
    List<Process> ranks = start("aab", "waits", notes);
    for (int rank = 0; rank < ranks.size(); rank++) {
      Processes.of(notes, rank);
    }
    ranks.getFirst().destroyForcibly();
    ranks.forEach(Processes::statusOf);
    assertThat(notes.resolve("told-1")).hasContent("rank 0 died without leaving the job");
    assertThat(notes.resolve("told-2")).content().startsWith("rank 0 on ").contains("has died");
    assertThat(memory).isEmptyDirectory();

    Path second = Files.createDirectory(notes.resolve("second"));
    ranks = start("ab", "waits", second);
    Processes.of(second, 0);
    Processes.of(second, 1);
    ranks.forEach(Process::destroyForcibly);
    ranks.forEach(Processes::statusOf);
    assertThat(memory).isNotEmptyDirectory();
    assertSucceed(start("aa", "exchange", notes));
    assertThat(memory).isEmptyDirectory();
  }

  @Test
  void aRankWithABadInterfaceFailsAllAtOnce() throws IOException {
    for (int rank = 0; rank < 2; rank++) {
      ProcessBuilder builder = Processes.rank(memory, rank, "exchange", notes);
      builder
          .environment()
          .putAll(
              Map.of(
                  "PMI_RANK",
                  "" + rank,
                  "PMI_SIZE",
                  "2",
                  "HYPERSLAB_JOB_DIR",
                  meeting.toString(),
                  "HYPERSLAB_INTERFACE",
                  rank == 0 ? "127.0.0.1" : "absent0"));
      start(builder);
    }
    started.forEach(Processes::statusOf);
    assertThat(notes.resolve("log-0"))
        .content()
        .contains("rank 1 cannot join the job: HYPERSLAB_INTERFACE is 'absent0'");
  }
}
