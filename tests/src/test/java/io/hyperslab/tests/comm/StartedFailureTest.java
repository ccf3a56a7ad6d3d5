package io.hyperslab.tests.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Request;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Between processes too, every rank hears why calls that were only started cannot end. */
@Timeout(120)
class StartedFailureTest {
  @ParameterizedTest
  @CsvSource({
    "differs, false, 'called startAllReduce with different sizes, types or operators'",
    "differs, true, 'called startAllReduce with different sizes, types or operators'",
    "dies, false, ^rank 1 ",
    "dies, true, ^rank 1 "
  })
  void everyRankIsTold(String how, boolean udp, String cause, @TempDir Path folder)
      throws IOException {
    Launcher launcher =
        Launcher.ranks(3).withUdp(udp).withJvmOptions(List.of("-XX:TieredStopAtLevel=1"));
    assertThatThrownBy(() -> launcher.run(Rank.class.getName(), List.of(folder.toString(), how)))
        .isInstanceOf(JobFailedException.class);
    for (int rank : how.equals("dies") ? new int[] {0, 2} : new int[] {0, 1, 2}) {
      assertThat(Files.readString(folder.resolve("told-" + rank))).containsPattern(cause);
    }
  }

  /** Rank 1 goes wrong while rank 0 awaits a reduction, and rank 2 the end of its post. */
  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws Exception {
      try (Job job = Job.join()) {
        Communicator world = job.world();
        try {
          Window window = Window.allocate(world, 8);
          if (world.rank() == 1 && args[1].equals("dies")) {
            world.receive(Slab.of(new byte[0]), 0, 0);
            world.receive(Slab.of(new byte[0]), 2, 0);
            Runtime.getRuntime().halt(137);
          }
          Slab word = Slab.of(new long[1]);
          Request sum =
              world.startAllReduce(word, word, world.rank() == 1 ? Operator.MAX : Operator.SUM);
          world.send(Slab.of(new byte[0]), 1, 0);
          if (world.rank() == 2) {
            window.post(1).close();
          }
          sum.await();
        } catch (JobFailedException e) {
          Files.writeString(Path.of(args[0], "told-" + world.rank()), e.getMessage());
          throw e;
        }
      }
    }
  }
}
