package io.hyperslab.tests.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.tests.support.Background;
import io.hyperslab.tests.support.Notes;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Thirty seconds are three times Aeron's own default timeouts. */
@Tag("heavy")
class PauseTest {
  @TempDir Path folder;
  @TempDir Path memory;

  /** Rank 0 waits for rank 1, which is stopped, and for rank 2, which makes no call. */
  static final class Program {
    public static void main(String[] args) throws IOException {
      var notes = new Notes(Path.of(args[0]));
      try (Job job = Job.join()) {
        Communicator world = job.world();
        world.barrier();
        notes.ready(world.rank());
        if (world.rank() == 2) {
          notes.read("resume");
        }
        System.out.println(world.allReduce(world.rank() + 1, Operator.SUM));
      }
    }
  }

  @Test
  void ranksAndLaunchersThatPauseOrComputeHarmNothing() throws Exception {
    var ipc = new Notes(Files.createDirectory(folder.resolve("ipc")));
    var udp = new Notes(Files.createDirectory(folder.resolve("udp")));
    try (Background first = start("ipc", ipc);
        Background second = start("udp", udp)) {
      List<Long> paused = List.of(ipc.processOf(1), udp.processOf(1), first.handle().pid());
      signal("STOP", paused);
      Thread.sleep(Duration.ofSeconds(30));
      signal("CONT", paused);
      ipc.write("resume", "");
      udp.write("resume", "");
      assertThat(first.result()).isEqualTo(new Tools.Result(0, "6\n6\n6\n", ""));
      assertThat(second.result()).isEqualTo(new Tools.Result(0, "6\n6\n6\n", ""));
    }
    assertThat(memory).isEmptyDirectory();
  }

  private Background start(String transport, Notes notes) throws IOException {
    return new Background(
        Jobs.run(
            memory, "-np", 3, "--transport", transport, Program.class.getName(), notes.folder()));
  }

  private static void signal(String name, List<Long> processIds) throws IOException {
    Tools.run("sh", "-c", "kill -" + name + " \"$@\"", "sh", processIds).ok();
  }
}
