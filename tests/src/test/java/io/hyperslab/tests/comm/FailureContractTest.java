package io.hyperslab.tests.comm;

import static io.hyperslab.tests.comm.FailingCall.RANKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.Launcher;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.rank.AeronProvider;
import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Message;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** On every transport, every rank hears why a call cannot end. */
@Timeout(120)
class FailureContractTest {
  private static final Slab NOTHING = Slab.of(new byte[0]);

  private static final FailingCall CROSSED_TAGS =
      new FailingCall(
          "tags",
          "deadlock: rank 0 waits in sendSynchronous for rank 1.*"
              + "rank 1 waits in matchedProbe for rank 0 with tag 2",
          (ranks, _, odd) -> {
            if (odd) {
              ranks.matchedProbe(0, 2);
            } else if (ranks.rank() == 0) {
              ranks.sendSynchronous(NOTHING, 1, 1);
            }
          });

  private static final List<FailingCall> MISMATCHES =
      Stream.concat(FailingCall.ALL.stream(), Stream.of(CROSSED_TAGS)).toList();

  /** The calls that wait beside the collective ones. */
  private static final List<String> PAIRED =
      List.of("sendSynchronous", "startSendSynchronous", "matchedProbe", "Message.receive", "post");

  @TempDir Path folder;

  enum Transport {
    THREADS,
    IPC,
    UDP
  }

  @ParameterizedTest
  @EnumSource
  void aMismatchIsNamed(Transport transport) throws IOException {
    if (transport == Transport.THREADS) {
      for (FailingCall call : MISMATCHES) {
        assertThatThrownBy(() -> Ranks.threads(RANKS).run(_ -> Mismatches.suffer(call, folder)))
            .isInstanceOf(JobFailedException.class);
      }
    } else {
      launch(transport, Mismatches.class);
    }
    for (FailingCall call : MISMATCHES) {
      for (int rank = 0; rank < RANKS; rank++) {
        assertThat(told(call.name(), rank)).containsPattern("^" + call.mismatch());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDeadRankIsNamed(Transport transport) throws IOException {
    assertThatThrownBy(
            () -> {
              if (transport == Transport.THREADS) {
                Ranks.threads(RANKS)
                    .run(world ->
                        Death.suffer(
                            world,
                            folder,
                            () -> {
                              throw new ArithmeticException("overflow");
                            }));
              } else {
                launch(transport, Death.class);
              }
            })
        .isInstanceOf(JobFailedException.class);
    String cause = transport == Transport.THREADS ? "rank 0 threw" : "rank 0 was killed";
    for (String call :
        Stream.concat(FailingCall.ALL.stream().map(FailingCall::name), PAIRED.stream()).toList()) {
      for (int rank = 1; rank < RANKS; rank++) {
        assertThat(told(call, rank)).as(call).startsWith(cause).contains("seen by rank " + rank);
      }
    }
  }

  private void launch(Transport transport, Class<?> main) throws IOException {
    Launcher.ranks(RANKS)
        .withUdp(transport == Transport.UDP)
        .withJvmOptions(List.of("-XX:TieredStopAtLevel=1"))
        .run(main.getName(), List.of(folder.toString()));
  }

  private String told(String call, int rank) throws IOException {
    return Files.readString(folder.resolve(call + "-" + rank));
  }

  private static CartesianGrid ringOf(Communicator world) throws IOException {
    return CartesianGrid.of(world, Shape.of(RANKS), true);
  }

  /** Rank 1 makes the odd form of each call, in a job for each. */
  static final class Mismatches {
    private Mismatches() {}

    /** To spare new JVMs, these meet again for each job, as ranks that have no launcher do. */
    public static void main(String[] args) throws Exception {
      Field joined = AeronProvider.class.getDeclaredField("JOINED");
      joined.setAccessible(true);
      System.setProperty(Setting.LAUNCHER.property(), "");
      System.setProperty(Setting.INTERFACE.property(), "127.0.0.1");
      System.setProperty(Setting.TERM_BYTES.property(), "65536");
      for (FailingCall call : MISMATCHES) {
        System.setProperty(Setting.JOB_DIR.property(), Path.of(args[0], call.name()).toString());
        ((AtomicBoolean) joined.get(null)).set(false);
        suffer(call, Path.of(args[0]));
      }
    }

    static void suffer(FailingCall call, Path folder) throws IOException {
      Job job = Job.join();
      int rank = job.world().rank();
      try (job) {
        call.make(ringOf(job.world()), rank == 1);
      } catch (JobFailedException e) {
        Files.writeString(folder.resolve(call.name() + "-" + rank), e.getMessage());
      }
    }
  }

  /** Rank 0 dies once the others have a thread asleep in each call. */
  static final class Death {
    private Death() {}

    public static void main(String[] args) throws Exception {
      try (Job job = Job.join()) {
        suffer(job.world(), Path.of(args[0]), () -> Runtime.getRuntime().halt(137));
      }
    }

    static void suffer(Communicator world, Path folder, Runnable death) throws Exception {
      Map<String, Check.Call> calls = new LinkedHashMap<>();
      for (FailingCall call : FailingCall.ALL) {
        CartesianGrid ring = ringOf(world);
        calls.put(call.name(), () -> call.make(ring, false));
      }
      Window window = Window.allocate(world, 8);
      if (world.rank() == 0) {
        for (int rank = 1; rank < RANKS; rank++) {
          world.receive(NOTHING, rank, 0);
        }
        death.run();
      }
      calls.put("sendSynchronous", () -> world.sendSynchronous(NOTHING, 0, 1));
      calls.put("startSendSynchronous", () -> world.startSendSynchronous(NOTHING, 0, 1).await());
      calls.put("matchedProbe", () -> world.matchedProbe(Communicator.ANY_RANK, 2));
      calls.put("post", () -> window.post(0).close());
      world.send(NOTHING, world.rank(), 3);
      Message setAside = world.matchedProbe(world.rank(), 3);

      List<FutureTask<Path>> waits = new ArrayList<>();
      for (var call : calls.entrySet()) {
        var wait = new FutureTask<>(() -> note(folder, world, call.getKey(), call.getValue()));
        Thread thread = Thread.ofPlatform().start(wait);
        while (!wait.isDone() && thread.getState() != Thread.State.TIMED_WAITING) {
          Thread.sleep(1);
        }
        waits.add(wait);
      }
      world.send(NOTHING, 0, 0);
      for (FutureTask<Path> wait : waits) {
        wait.get();
      }
      note(folder, world, "Message.receive", () -> setAside.receive(NOTHING));
    }

    private static Path note(Path folder, Communicator world, String name, Check.Call call)
        throws Exception {
      String told = "nothing";
      try {
        call.run();
      } catch (JobFailedException e) {
        told = e.getMessage();
      }
      return Files.writeString(folder.resolve(name + "-" + world.rank()), told);
    }
  }
}
