package io.hyperslab.tests.window;

import static io.hyperslab.pack.Primitive.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Ranks;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No end of a lock's holder leaves the ranks that wait for it hanging. */
@Timeout(120)
class WindowFailureTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "throws, 1, rank 1 threw",
    "throws, 2, rank 1 threw",
    "returns, 1, rank 1 left the job while it held a window's lock",
    "closes, 2, rank 1 closed a window with an epoch still open"
  })
  void aHoldingThreadFailsTheWaiter(String end, int hosts, String cause) throws IOException {
    Ranks ranks = new SimulatedHosts(2, rank -> rank % hosts).ranks();
    assertThatThrownBy(() -> ranks.run(world -> Rank.contend(world, folder, end)))
        .isInstanceOf(JobFailedException.class)
        .hasMessageContaining(cause);
    assertWaiterWasTold(cause);
  }

  @ParameterizedTest
  @CsvSource({"dies, false", "dies, true", "throws, false"})
  void aHoldingProcessFailsTheWaiter(String end, boolean udp) throws IOException {
    Launcher launcher =
        Launcher.ranks(2).withUdp(udp).withJvmOptions(List.of("-XX:TieredStopAtLevel=1"));
    assertThatThrownBy(() -> launcher.run(Rank.class.getName(), List.of(folder.toString(), end)))
        .isInstanceOf(JobFailedException.class)
        .hasMessageContaining("rank 1");
    assertWaiterWasTold("rank 1");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void locksInACircleAreADeadlock(int hosts) {
    Ranks.Program circle =
        world -> {
          Window window = Window.allocate(world, 8);
          window.lockExclusive(world.rank());
          world.barrier();
          window.lockExclusive(1 - world.rank());
        };
    assertThatThrownBy(() -> new SimulatedHosts(2, rank -> rank % hosts).ranks().run(circle))
        .hasMessageContainingAll("deadlock", "rank 0 waits in lockExclusive", "rank 1 waits");
  }

  /** The target waits for the waiter, which looks like a circle if the holder is overlooked. */
  @Test
  void aSlowHolderIsNoDeadlock() throws IOException {
    new SimulatedHosts(3, rank -> rank)
        .ranks()
        .run(world -> {
          try (Window window = Window.allocate(world, 8)) {
            long[] value = {7};
            try (Epoch held = world.rank() == 2 ? window.lockExclusive(0) : null) {
              world.barrier();
              if (held != null) {
                Thread.sleep(2500);
                held.put(Slab.of(value), 0, INT64);
              }
            }
            long[] seen = {0};
            if (world.rank() == 1) {
              try (Epoch epoch = window.lockShared(0)) {
                epoch.get(Slab.of(seen), 0, INT64);
              }
              world.send(Slab.of(seen), 0, 0);
            } else if (world.rank() == 0) {
              world.receive(Slab.of(seen), 1, 0);
              assertThat(seen).isEqualTo(value);
            }
          }
        });
  }

  @Test
  void startsWithoutPostsAreADeadlock() {
    Ranks.Program program = world -> Window.allocate(world, 8).start(1 - world.rank());
    assertThatThrownBy(() -> Ranks.threads(2).run(program))
        .hasMessage("deadlock: rank 0 waits in start for rank 1; rank 1 waits in start for rank 0");
  }

  @Test
  void aPostThatNoRankStartsOnIsADeadlock() {
    Ranks.Program program =
        world -> {
          try (Window window = Window.allocate(world, 8)) {
            window.post(world.rank() == 0 ? 1 : Communicator.NO_RANK).close();
          }
        };
    assertThatThrownBy(() -> Ranks.threads(2).run(program))
        .hasMessage(
            "deadlock: rank 0 waits in Post.close for rank 1; rank 1 waits in Window.close for rank 0");
  }

  @Test
  void aFenceDoesNotMatchAClose() {
    Ranks.Program program =
        world -> {
          try (Window window = Window.allocate(world, 8)) {
            if (world.rank() == 0) {
              window.fence().close();
            }
          }
        };
    assertThatThrownBy(() -> Ranks.threads(2).run(program))
        .hasMessageContainingAll("fence", "Window.close");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void memoryFreedUnderAWindowFailsTheJob(int hosts) {
    Ranks.Program program =
        world -> {
          Arena arena = Arena.ofShared();
          try (Window window = Window.create(world, arena.allocate(8))) {
            arena.close();
            try (Epoch all = window.fence()) {
              all.at(1 - world.rank()).put(Slab.of(MemorySegment.ofArray(new long[1])), 0, INT64);
            }
          }
        };
    assertThatThrownBy(() -> new SimulatedHosts(2, rank -> rank % hosts).ranks().run(program))
        .isInstanceOf(JobFailedException.class)
        .hasMessageContaining("closed");
  }

  private void assertWaiterWasTold(String cause) throws IOException {
    List<String> told = Files.readAllLines(folder.resolve("told"));
    Instant ended = Instant.parse(Files.readString(folder.resolve("ended")));
    assertThat(Duration.between(ended, Instant.parse(told.get(0))))
        .isLessThan(Duration.ofSeconds(5));
    assertThat(told.get(1)).contains(cause, "lockShared");
  }

  /** Rank 1 locks itself and comes to some end while rank 0 waits for that lock. */
  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws Exception {
      try (Job job = Job.join()) {
        contend(job.world(), Path.of(args[0]), args[1]);
      }
    }

    static void contend(Communicator world, Path folder, String end) throws Exception {
      Window window = Window.allocate(world, 8);
      if (world.rank() == 0) {
        world.receive(Slab.of(new byte[0]), 1, 0);
        world.send(Slab.of(new byte[0]), 1, 0);
        try {
          window.lockShared(1);
        } catch (JobFailedException e) {
          Files.write(folder.resolve("told"), List.of(Instant.now().toString(), e.getMessage()));
          throw e;
        }
        return;
      }
      window.lockExclusive(1);
      world.send(Slab.of(new byte[0]), 0, 0);
      world.receive(Slab.of(new byte[0]), 0, 0);
      Thread.sleep(100);
      Files.writeString(folder.resolve("ended"), Instant.now().toString());
      switch (end) {
        case "throws" -> throw new ArithmeticException("on purpose");
        case "dies" -> Runtime.getRuntime().halt(137);
        case "closes" -> window.close();
        default -> {}
      }
    }
  }
}
