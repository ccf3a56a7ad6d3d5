package io.hyperslab.tests.window;

import static io.hyperslab.pack.Primitive.INT64;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Check;
import io.hyperslab.tests.comm.ContractSuite;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The windows' part of the contract suite between hosts, and proof of which route was taken. */
@Timeout(300)
class WindowRoutesTest {
  @TempDir Path folder;

  @Test
  void otherHostsAreServed() throws IOException {
    launch(2, "udp");
  }

  @Test
  void neighboursMapSharedMemoryOnly() throws IOException {
    launch(2, "ipc");
  }

  /** Neighbours and distant ranks contend for the same locks and elements. */
  @ParameterizedTest
  @ValueSource(strings = {"01", "00101"})
  void onSimulatedHosts(String hosts) throws IOException {
    SimulatedHosts.of(hosts)
        .ranks()
        .run(world -> {
          try (Window window = Window.allocate(world, 8)) {
            for (int rank = 0; rank < world.size(); rank++) {
              assertThat(window.isDirect(rank))
                  .isEqualTo(hosts.charAt(rank) == hosts.charAt(world.rank()));
            }
          }
          ContractSuite.run(world, "windows");
        });
  }

  @Test
  void aDirectEpochSendsNothing() throws IOException {
    SimulatedHosts oneHost = new SimulatedHosts(2, _ -> 0);
    oneHost
        .ranks()
        .run(world -> {
          try (Window window = Window.allocate(world, 8)) {
            long before = oneHost.frames(world.rank());
            try (Epoch epoch = window.lockExclusive(1 - world.rank())) {
              epoch.put(Slab.of(new long[] {4}), 0, INT64);
              assertThat(epoch.fetchAndOp(1, 0, INT64, Operator.SUM)).isEqualTo(4);
            }
            assertThat(oneHost.frames(world.rank())).isEqualTo(before);
          }
        });
  }

  @Test
  void aLargePutIsStoredWithAllBeforeItAndNeedsNoFlush() throws IOException {
    SimulatedHosts hosts = SimulatedHosts.of("01");
    long[] large = LongStream.rangeClosed(1, 70_000).toArray();
    long largeBytes = 8L * large.length;
    MemorySegment[] memories = new MemorySegment[2];
    hosts
        .ranks()
        .run(world -> {
          try (Window window = Window.allocate(world, largeBytes + 8)) {
            memories[world.rank()] = window.memory();
            world.barrier();
            if (world.rank() == 0) {
              try (Epoch epoch = window.lockExclusive(1)) {
                epoch.put(Slab.of(new long[] {-1}), largeBytes, INT64);
                epoch.put(Slab.of(large), 0, INT64);
                long before = hosts.frames(0);
                epoch.flush();
                assertThat(hosts.frames(0)).isEqualTo(before);
                assertThat(memories[1].toArray(JAVA_LONG)).startsWith(large).endsWith(-1);
                epoch.put(Slab.of(new long[] {-2}), 0, INT64);
                epoch.flush();
                assertThat(memories[1].get(JAVA_LONG, 0)).isEqualTo(-2);
              }
            }
          }
        });
  }

  @Test
  void closingFreesTheWindowsOwnMemory() throws IOException {
    Ranks.threads(2)
        .run(world -> {
          Window window = Window.allocate(world, 8);
          window.close();
          assertThat(window.memory().scope().isAlive()).isFalse();
        });
  }

  private void launch(int size, String transport) throws IOException {
    Launcher.ranks(size)
        .withUdp(transport.equals("udp"))
        .withJvmOptions(List.of("-XX:TieredStopAtLevel=1"))
        .run(Rank.class.getName(), List.of(folder.toString(), transport));
    assertThat(folder.toFile().list()).hasSize(size);
  }

  /** Leaves a file in the first argument's folder once it has passed. */
  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws Exception {
      boolean udp = args[1].equals("udp");
      try (Job job = Job.join()) {
        Communicator world = job.world();
        expect(world, Window.allocate(world, 8), !udp);
        expect(world, Window.create(world, world.allocate(8)), !udp);
        expect(world, Window.create(world, Arena.global().allocate(8)), false);
      }
      Files.createTempFile(Path.of(args[0]), "passed", "");
    }

    private static void expect(Communicator world, Window window, boolean direct)
        throws IOException {
      try (window) {
        for (int rank = 0; rank < world.size(); rank++) {
          Check.equal(direct || rank == world.rank(), window.isDirect(rank));
        }
      }
    }
  }
}
