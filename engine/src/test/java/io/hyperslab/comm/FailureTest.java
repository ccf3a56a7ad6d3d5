package io.hyperslab.comm;

import static io.hyperslab.comm.Communicator.ANY_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.JobFailedException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/** Programs that would hang elsewhere. Each must fail, on every rank, with its cause. */
@Timeout(120)
class FailureTest {
  private record Case(String name, int ranks, String message, Ranks.Program program) {}

  private static final List<Case> CASES =
      List.of(
          new Case(
              "another collective",
              3,
              "rank . called (barrier|allReduce) but rank . called (barrier|allReduce), as collective call 1.*",
              world -> {
                if (world.rank() == 1) {
                  world.allReduce(1, Operator.SUM);
                } else {
                  world.barrier();
                }
              }),
          new Case(
              "each thinks the other is the root",
              2,
              "rank . called broadcast with root . but rank . called broadcast with root .*",
              world -> world.broadcast(word(), 1 - world.rank())),
          new Case(
              "each thinks it is the root",
              2,
              "rank . called broadcast with root . as collective call 1.*made no such call.*",
              world -> world.broadcast(word(), world.rank())),
          new Case(
              "different operators",
              2,
              "rank 0 and rank 1 called allReduce with different sizes, types or operators",
              world -> world.allReduce(1, world.rank() == 0 ? Operator.MIN : Operator.MAX)),
          new Case(
              "different types",
              2,
              "rank 0 and rank 1 called allReduce with different sizes, types or operators",
              world -> {
                Slab data = world.rank() == 0 ? word() : Slab.of(new double[1]);
                world.allReduce(data, data, Operator.SUM);
              }),
          new Case(
              "different sizes",
              2,
              "rank 0 and rank 1 called broadcast with root 0 with different sizes.*",
              world -> world.broadcast(Slab.of(new byte[100_000 * world.rank()]), 0)),
          new Case(
              "a block of the wrong size",
              2,
              "in gather with root 0, rank 1 sent 8 bytes but rank 0 expected 4",
              world -> world.gather(word(), List.of(word(), Slab.of(new int[1])), 0)),
          new Case(
              "different grids",
              2,
              "rank 0 and rank 1 called CartesianGrid.of with different.*",
              world -> CartesianGrid.of(world, Shape.of(2), world.rank() == 0).close()),
          new Case(
              "leaving before a collective",
              4,
              "rank [013] left the job while rank 2 was in barrier",
              world -> {
                if (world.rank() == 2) {
                  world.barrier();
                }
              }),
          new Case(
              "leaving before a send",
              2,
              "deadlock: rank 0 waits in receive for rank 1 with tag 7; rank 1 left the job",
              world -> {
                if (world.rank() == 0) {
                  world.receive(word(), 1, 7);
                }
              }),
          new Case(
              "a ring of receives",
              5,
              "deadlock: rank 0 waits in receive for rank 1 with tag 0; .*rank 4 waits in receive for rank 0.*",
              world -> world.receive(word(), (world.rank() + 1) % 5, 0)),
          new Case(
              "wildcard receives",
              3,
              "deadlock: rank 0 waits in probe for any rank.*",
              world -> world.probe(ANY_RANK, 0)),
          new Case(
              "large sends head to head",
              2,
              "deadlock: rank 0 waits in send for rank 1.*",
              world -> world.send(Slab.of(new byte[1 << 20]), 1 - world.rank(), 0)),
          new Case(
              "the wrong tag",
              2,
              "deadlock: rank 0 waits in sendReceive for rank 1 with tag 2.*",
              world -> world.sendReceive(word(), 1 - world.rank(), 1, word(), 1 - world.rank(), 2)),
          new Case(
              "a lone rank's receive",
              1,
              "deadlock: rank 0 waits in Request.awaitAny for rank 0",
              world -> Request.awaitAny(List.of(world.startReceive(word(), 0, 0)))),
          new Case(
              "collectives on different communicators",
              2,
              "deadlock: rank 0 waits in barrier for rank 1; rank 1 waits in barrier for rank 0",
              world -> List.of(world, world.duplicate()).get(world.rank()).barrier()),
          new Case(
              "a started call beside a blocking one",
              3,
              "rank . called (startBarrier|barrier) but rank . called (startBarrier|barrier), as collective call 1.*",
              world -> {
                if (world.rank() == 1) {
                  world.startBarrier().await();
                } else {
                  world.barrier();
                }
              }),
          new Case(
              "started calls in another order",
              2,
              "rank . called start(Barrier|AllGather) but rank . called start(Barrier|AllGather), as collective call [12].*",
              world -> {
                for (int turn = 0; turn < 2; turn++) {
                  if (turn == world.rank()) {
                    world.startBarrier();
                  } else {
                    world.startAllGather(word(), Slab.of(new long[2]));
                  }
                }
              }),
          new Case(
              "each starts with the other as root",
              2,
              "rank . called startBroadcast with root . but rank . called startBroadcast with root .*",
              world -> world.startBroadcast(word(), 1 - world.rank()).await()),
          new Case(
              "each starts as the root",
              2,
              "rank . called startBroadcast with root . as collective call 1.*made no such call.*",
              world -> world.startBroadcast(word(), world.rank()).await()),
          new Case(
              "leaving before a started call",
              3,
              "rank [01] left the job while rank 2 was in startBarrier",
              world -> {
                if (world.rank() == 2) {
                  world.startBarrier();
                }
              }),
          new Case(
              "a started call that the peer is too busy to make",
              2,
              "deadlock: rank 0 waits in Request.await on startBarrier for rank 1; rank 1 waits in matchedProbe for rank 0 with tag 3",
              world -> {
                if (world.rank() == 0) {
                  world.startBarrier().await();
                } else {
                  world.matchedProbe(0, 3);
                }
              }),
          new Case(
              "an operator that throws in a started call",
              2,
              "rank . threw in startAllReduce: java.lang.ArithmeticException: overflow",
              world ->
                  world
                      .startAllReduce(
                          word(),
                          word(),
                          Operator.of(
                              "broken",
                              Primitive.INT64,
                              (_, _) -> {
                                throw new ArithmeticException("overflow");
                              }))
                      .await()),
          new Case(
              "neighbours' blocks of different sizes",
              2,
              "in CartesianGrid.exchange, rank . sent (4|8) bytes but rank . expected (4|8)",
              world ->
                  CartesianGrid.of(world, Shape.of(2))
                      .exchange(
                          Slab.of(new int[2 + 2 * world.rank()]),
                          Slab.of(new int[2 + 2 * world.rank()]))),
          new Case(
              "small synchronous sends head to head",
              2,
              "deadlock: rank 0 waits in sendSynchronous for rank 1.*",
              world -> world.sendSynchronous(word(), 1 - world.rank(), 0)),
          new Case(
              "an abort",
              3,
              "rank 2 aborted the job: bad mesh",
              world -> {
                if (world.rank() == 2) {
                  world.abort("bad mesh");
                }
                world.barrier();
              }));

  /** The cases mostly sleep, so they run side by side. */
  @TestFactory
  Stream<DynamicTest> everyRankIsToldTheCause() {
    try (var executor = Executors.newCachedThreadPool()) {
      return CASES.stream()
          .map(each -> {
            var outcome = executor.submit(() -> check(each));
            return DynamicTest.dynamicTest(each.name, outcome::get);
          })
          .toList()
          .stream();
    }
  }

  private static void check(Case each) {
    Queue<String> told = new ConcurrentLinkedQueue<>();
    Ranks.Program program =
        world -> {
          try (Job _ = Job.join()) {
            each.program.run(world);
          } catch (JobFailedException e) {
            told.add(e.getMessage());
          }
        };
    assertThatThrownBy(() -> Ranks.threads(each.ranks).run(program))
        .isInstanceOf(JobFailedException.class)
        .hasMessageMatching(each.message);
    assertThat(told)
        .hasSize(each.ranks)
        .allMatch(text -> text.matches(each.message + " \\(seen by rank . in .*\\)"));
  }

  @Test
  void aRankThatComputesIsNoDeadlock() throws IOException {
    Ranks.threads(3)
        .run(world -> {
          if (world.rank() == 1) {
            Thread.sleep(2500);
            world.send(Slab.of(new long[] {5}), 0, 0);
          } else if (world.rank() == 0) {
            long[] heard = new long[1];
            world.receive(Slab.of(heard), ANY_RANK, 0);
            assertThat(heard).containsExactly(5);
          }
          world.barrier();
        });
  }

  /** Ranks 2 and 3 wait for each other, until the broadcast that rank 2 passes on ends it. */
  @Test
  void aStartedCallThatCanGoOnIsNoDeadlock() throws IOException {
    Ranks.threads(4)
        .run(world -> {
          long[] data = {world.rank() + 5};
          Thread.sleep(world.rank() == 0 ? 2800 : 0);
          Request broadcast = world.startBroadcast(Slab.of(data), 0);
          if (world.rank() == 2) {
            world.receive(word(), 3, 0);
          }
          broadcast.await();
          if (world.rank() == 3) {
            world.send(word(), 2, 0);
          }
          assertThat(data).containsExactly(5);
        });
  }

  @Test
  void leavingFinishesTheCallsThatNobodyAwaited() throws IOException {
    long[][] sums = {{1}, {2}, {3}};
    Ranks.threads(3)
        .run(world -> {
          Slab sum = Slab.of(sums[world.rank()]);
          world.startAllReduce(sum, sum, Operator.SUM);
        });
    assertThat(sums).isDeepEqualTo(new long[][] {{6}, {6}, {6}});
  }

  @Test
  void aTimeLimitNamesTheAwaitedRank() {
    CountDownLatch failed = new CountDownLatch(1);
    Ranks.Program program =
        world -> {
          try {
            if (world.rank() == 1) {
              failed.await();
            }
            world.barrier();
          } finally {
            failed.countDown();
          }
        };
    assertThatThrownBy(() -> Ranks.threads(2).withTimeLimit(Duration.ofMillis(50)).run(program))
        .hasMessage("rank 0 waits in barrier for rank 1, past the time limit of 0.05 s");
  }

  @Test
  void anOperatorThatThrowsFailsTheOthers() {
    var thrown = new ArithmeticException("overflow");
    Operator broken =
        Operator.of(
            "broken",
            Primitive.INT64,
            (_, _) -> {
              throw thrown;
            });
    assertThatThrownBy(() -> Ranks.threads(3).run(world -> world.allReduce(1, broken)))
        .hasMessage("rank 0 threw java.lang.ArithmeticException: overflow")
        .hasCause(thrown);
  }

  @Test
  void interruptingTheRunnerEndsTheRanks() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> Ranks.threads(2).run(world -> world.probe(ANY_RANK, 0)))
        .hasMessage("the thread that runs the ranks was interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }

  private static Slab word() {
    return Slab.of(new long[1]);
  }
}
