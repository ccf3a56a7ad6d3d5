package io.hyperslab.comm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Bad arguments are refused on the spot, and the job goes on. */
@Timeout(60)
class MisuseTest {
  private final Slab word = Slab.of(new long[1]);

  @Test
  void badArgumentsLeaveTheJobUnharmed() throws IOException {
    Ranks.threads(2)
        .run(world -> {
          if (world.rank() == 0) {
            messages(world);
            collectives(world);
            memory(world);
          }
          assertThat(world.allReduce(1, Operator.SUM)).isEqualTo(2);
        });
  }

  private void messages(Communicator world) {
    refused("there is no rank 2: the ranks are 0 to 1", () -> world.send(word, 2, 0));
    refused("there is no rank -1", () -> world.send(word, Communicator.ANY_RANK, 0));
    refused("tag must be 0 or more", () -> world.send(word, 1, Communicator.ANY_TAG));
    refused("tag must be 0 or more", () -> world.receive(word, 1, -5));
    refused("no request", () -> Request.awaitAny(List.of()));
    Slab readOnly = Slab.of(MemorySegment.ofArray(new long[1]).asReadOnly());
    refused("read-only", () -> world.receive(readOnly, 1, 0));
    refused("read-only", () -> world.broadcast(readOnly, 1));
  }

  private void collectives(Communicator world) {
    Slab bytes = Slab.of(new byte[8]);
    Slab reals = Slab.of(new double[1]);
    refused("there is no rank 5", () -> world.broadcast(word, 5));
    refused("target holds 8 bytes, but must hold 2 times 8", () -> world.allGather(word, bytes));
    refused("there are 2 ranks but 1 blocks", () -> world.scatter(List.of(word), bytes, 0));
    refused("cannot be cut into 2", () -> world.allToAll(Slab.of(new byte[3]), bytes));
    refused("SUM cannot combine BYTE", () -> world.allReduce(bytes, bytes, Operator.SUM));
    refused("BIT_OR cannot combine FLOAT64", () -> world.allReduce(1.0, Operator.BIT_OR));
    refused("INT64 but the target FLOAT64", () -> world.scan(word, reals, Operator.SUM));
    refused("items of 16 bytes", () -> world.reduce(word, word, Operator.MIN_LOCATION, 0));
    refused("not a mixture", () -> world.reduceScatter(List.of(word, reals), word, Operator.MAX));
    refused("needs 3 ranks, not 2", () -> CartesianGrid.of(world, Shape.of(3)));
  }

  private void memory(Communicator world) throws Exception {
    refused("cannot allocate -1 bytes", () -> world.allocate(-1));
    MemorySegment memory = world.allocate(1 << 20);
    Slab freed = Slab.of(memory);
    world.free(memory);
    refused("already freed", () -> world.free(memory));
    assertThatThrownBy(() -> world.send(freed, 1, 0)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> world.startReceive(Slab.concat(word, freed), 1, 0))
        .isInstanceOf(IllegalStateException.class);
    try (Arena arena = Arena.ofConfined()) {
      Slab confined = Slab.of(arena.allocate(8));
      var elsewhere = new FutureTask<>(() -> world.receive(confined, 1, 0));
      new Thread(elsewhere).start();
      assertThatThrownBy(elsewhere::get).hasCauseInstanceOf(WrongThreadException.class);
    }
  }

  @Test
  void aClosedCommunicatorRefusesCallsAndWithdrawsItsReceives() throws IOException {
    Ranks.threads(2)
        .run(world -> {
          long[] target = {0};
          Communicator copy = world.duplicate();
          if (world.rank() == 0) {
            copy.startReceive(Slab.of(target), 1, 0);
            copy.close();
            assertThatThrownBy(copy::barrier).hasMessage("the communicator is closed");
          }
          world.barrier();
          if (world.rank() == 1) {
            copy.send(Slab.of(new long[] {9}), 0, 0);
          }
          world.barrier();
          assertThat(target).containsExactly(0);
        });
  }

  @Test
  void twoThreadsCannotShareOneCollectiveCall() throws IOException {
    CountDownLatch refusal = new CountDownLatch(1);
    Ranks.threads(2)
        .run(world -> {
          if (world.rank() == 1) {
            refusal.await();
            world.barrier();
            return;
          }
          Queue<Throwable> thrown = new ConcurrentLinkedQueue<>();
          Runnable enter =
              () -> {
                Optional.ofNullable(catchThrowable(world::barrier)).ifPresent(thrown::add);
                refusal.countDown();
              };
          Thread other = Thread.ofPlatform().start(enter);
          enter.run();
          other.join();
          assertThat(thrown).singleElement().asString().contains("give each thread a duplicate");
        });
  }

  private static void refused(String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words);
  }
}
