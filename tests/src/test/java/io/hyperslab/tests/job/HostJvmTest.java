package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.JobFailedException;
import io.hyperslab.comm.Job;
import io.hyperslab.tests.support.Background;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Notes;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks inside an application that no launcher started. */
class HostJvmTest {
  @TempDir Path folder;
  @TempDir Path memory;

  /** Outlives its job, and names the library's threads that do too. */
  static final class Application {
    public static void main(String[] args) throws IOException {
      var notes = new Notes(Path.of(args[0]));
      try (Job job = Job.join()) {
        job.world().barrier();
        notes.ready(job.world().rank());
        if (job.world().rank() == 0) {
          notes.read("never");
        }
        job.world().barrier();
      } catch (JobFailedException e) {
        System.out.println(e.getMessage());
      }
      Notes.await(
          "the end of the job's threads",
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .noneMatch(thread -> thread.getName().matches("(hyperslab|aeron).*")));
      System.out.println("still running");
    }
  }

  private ProcessBuilder rank(int rank, List<String> options) {
    ProcessBuilder command = Jvm.command(options, Application.class, folder);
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
    return command;
  }

  @Test
  void theDeathOfTheMediaDriverIsOnlyAnException() throws IOException {
    List<String> flags = List.of("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
    try (var first = new Background(rank(0, flags));
        var second = new Background(rank(1, flags))) {
      var notes = new Notes(folder);
      notes.processOf(0);
      notes.processOf(1);
      first.handle().destroyForcibly();
      String out =
          "rank 0 died without leaving the job (seen by rank 1 in barrier)\nstill running\n";
      assertThat(second.result()).isEqualTo(new Tools.Result(0, out, ""));
    }
    assertThat(memory).isEmptyDirectory();
  }

  @Test
  void aMissingJvmOptionIsNamed() throws IOException {
    assertThat(Tools.run(rank(0, List.of())).err())
        .contains("need the JVM option --add-exports java.base/jdk.internal.misc=ALL-UNNAMED");
  }
}
