package io.hyperslab.tests.window;

import static io.hyperslab.pack.Primitive.INT64;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Post;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each call that waits for a rank, or that a program repeats on it, names it once it is gone. */
@Timeout(120)
class DeadTargetTest {
  private static final int LARGE_WORDS = 70_000;

  @TempDir Path folder;

  private enum Use {
    START,
    POST_CLOSE,
    POST_IS_COMPLETE,
    START_PUT,
    START_GET,
    LARGE_PUT,
    FLUSH
  }

  @ParameterizedTest
  @ValueSource(strings = {"00", "01"})
  void aThreadThatThrowsIsNamed(String hosts) throws IOException {
    Runnable end =
        () -> {
          throw new ArithmeticException("on purpose");
        };
    assertThatThrownBy(
            () -> SimulatedHosts.of(hosts).ranks().run(world -> Rank.useUntil(world, folder, end)))
        .isInstanceOf(JobFailedException.class);
    assertEveryUseWasTold();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aProcessThatDiesIsNamed(boolean udp) throws IOException {
    Launcher launcher =
        Launcher.ranks(2).withUdp(udp).withJvmOptions(List.of("-XX:TieredStopAtLevel=1"));
    assertThatThrownBy(() -> launcher.run(Rank.class.getName(), List.of(folder.toString())))
        .isInstanceOf(JobFailedException.class);
    assertEveryUseWasTold();
  }

  private void assertEveryUseWasTold() throws IOException {
    for (Use use : Use.values()) {
      assertThat(Files.readString(folder.resolve(use.name())))
          .as(use.name())
          .startsWith("JobFailedException: ")
          .contains("rank 1");
    }
  }

  /** Rank 0 has a thread and a window for each use. Rank 1 ends once all have begun. */
  static final class Rank {
    private Rank() {}

    public static void main(String[] args) throws Exception {
      try (Job job = Job.join()) {
        useUntil(job.world(), Path.of(args[0]), () -> Runtime.getRuntime().halt(137));
      }
    }

    static void useUntil(Communicator world, Path folder, Runnable end) throws Exception {
      List<Window> windows = new ArrayList<>();
      for (Use use : Use.values()) {
        windows.add(
            use == Use.FLUSH
                ? Window.allocate(world, Long.BYTES)
                : Window.create(world, Arena.ofAuto().allocate(JAVA_LONG, LARGE_WORDS)));
      }
      if (world.rank() == 1) {
        world.barrier();
        end.run();
      }
      CountDownLatch begun = new CountDownLatch(windows.size());
      try (ExecutorService threads = Executors.newCachedThreadPool()) {
        for (Use use : Use.values()) {
          Window window = windows.removeFirst();
          var _ =
              threads.submit(() -> {
                try {
                  repeat(use, window, begun);
                } catch (IOException | RuntimeException e) {
                  String told = e.getClass().getSimpleName() + ": " + e.getMessage();
                  Files.writeString(folder.resolve(use.name()), told);
                }
                return null;
              });
        }
        begun.await();
        world.barrier();
      }
    }

    private static void repeat(Use use, Window window, CountDownLatch begun) throws IOException {
      switch (use) {
        case START -> {
          begun.countDown();
          window.start(1);
        }
        case POST_CLOSE, POST_IS_COMPLETE -> {
          Post post = window.post(1);
          begun.countDown();
          while (use == Use.POST_IS_COMPLETE && !post.isComplete()) {
            Thread.yield();
          }
          post.close();
        }
        default -> {
          Epoch epoch = window.lockShared(1);
          Slab data = Slab.of(new long[LARGE_WORDS]);
          access(use, window, epoch, data);
          begun.countDown();
          while (true) {
            Thread.yield();
            access(use, window, epoch, data);
          }
        }
      }
    }

    private static void access(Use use, Window window, Epoch epoch, Slab data) throws IOException {
      switch (use) {
        case START_PUT -> epoch.startPut(data, 0, INT64).await();
        case START_GET -> epoch.startGet(data, 0, INT64).await();
        case LARGE_PUT -> epoch.put(data, 0, INT64);
        default -> epoch.flush();
      }
    }
  }
}
