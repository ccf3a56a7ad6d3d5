package io.hyperslab.tests.comm;

import static io.hyperslab.tests.comm.Round.slabs;
import static io.hyperslab.tests.comm.Round.value;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Request;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import io.hyperslab.tests.comm.ReductionContract.Fold;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/** Collective calls that return at once: many together, among other calls, and unattended. */
record StartedContract(Communicator world) {
  private static final Fold SUM = new Fold(Operator.SUM, Long::sum);
  private static final Fold COMPOSE =
      new Fold(ReductionContract.COMPOSE, ReductionContract::compose);

  /** A request, and the check of its result. */
  private record Started(Request request, Runnable check) {}

  void run() throws Exception {
    // Nothing, relayed blocks, offered messages, and a reduction of several pieces.
    for (int count : new int[] {0, 3, 2100}) {
      try (Round round = new Round(world, count)) {
        List<Started> all = new ArrayList<>();
        reductions(round, SUM, all);
        movements(round, all);
        Check.equal((long) round.size, world.allReduce(1, Operator.SUM));
        reductions(round, COMPOSE, all);
        varyingBlocks(round, all);
        all.add(new Started(world.startBarrier(), () -> {}));
        finishInAnyOrder(all);
      }
    }
    try (Round round = new Round(world, 70_001)) {
      List<Started> all = new ArrayList<>();
      reductions(round, SUM, all);
      finishInAnyOrder(all);
    }
    aBarrierAwaitsTheLast();
    callsGoOnWhileEveryRankComputes();
    communicatorsStartInAnyOrder();
  }

  private void finishInAnyOrder(List<Started> all) throws IOException {
    Collections.shuffle(all, new Random(world.rank()));
    while (!all.isEmpty()) {
      int index =
          all.size() % 2 == 0 ? 0 : Request.awaitAny(all.stream().map(Started::request).toList());
      Started next = all.remove(index);
      Check.equal(Communicator.NO_RANK, next.request.await().source());
      Check.equal(List.of(true, false), List.of(next.request.isComplete(), next.request.cancel()));
      next.check.run();
    }
  }

  private void reductions(Round r, Fold fold, List<Started> all) throws IOException {
    int root = r.root();
    Buffer source = r.own(r.count);
    Buffer atRoot = r.poisoned(r.count);
    all.add(
        new Started(
            world.startReduce(source.slab(), atRoot.slab(), fold.operator(), root),
            () -> atRoot.expect(i -> r.rank == root ? fold.upTo(r.size, i) : Memory.POISON)));
    Buffer target = r.poisoned(r.count);
    all.add(
        new Started(
            world.startAllReduce(source.slab(), target.slab(), fold.operator()),
            () -> target.expect(i -> fold.upTo(r.size, i))));
    Buffer both = r.own(r.count);
    all.add(
        new Started(
            world.startAllReduce(both.slab(), both.slab(), fold.operator()),
            () -> both.expect(i -> fold.upTo(r.size, i))));
  }

  private void movements(Round r, List<Started> all) throws IOException {
    int root = r.root();
    int count = r.count;
    Buffer data = r.own(count);
    all.add(
        new Started(
            world.startBroadcast(data.slab(), root), () -> data.expect(i -> value(root, i))));
    Buffer gathered = r.poisoned(count * r.size);
    all.add(
        new Started(
            world.startAllGather(r.own(count).slab(), gathered.slab()),
            () -> gathered.expect(i -> value(i / count, i % count))));
    IntToLongFunction transposed = i -> value(i / count, r.rank * count + i % count);
    Buffer target = r.poisoned(count * r.size);
    all.add(
        new Started(
            world.startAllToAll(r.own(count * r.size).slab(), target.slab()),
            () -> target.expect(transposed)));
    Buffer both = r.own(count * r.size);
    all.add(
        new Started(world.startAllToAll(both.slab(), both.slab()), () -> both.expect(transposed)));
  }

  private void varyingBlocks(Round r, List<Started> all) throws IOException {
    List<Buffer> gathered = r.forEachRank(from -> r.poisoned(r.varying(from)));
    all.add(
        new Started(
            world.startAllGather(r.own(r.varying(r.rank)).slab(), slabs(gathered)),
            () -> expectFromEach(gathered, 0)));
    List<Buffer> both =
        r.forEachRank(to -> r.filled(r.varying(r.rank + to), i -> value(r.rank, i + to)));
    all.add(
        new Started(
            world.startAllToAll(slabs(both), slabs(both)), () -> expectFromEach(both, r.rank)));
  }

  private static void expectFromEach(List<Buffer> blocks, int shift) {
    for (int rank = 0; rank < blocks.size(); rank++) {
      int from = rank;
      blocks.get(from).expect(i -> value(from, i + shift));
    }
  }

  /** Rank 0 starts it only when every other rank has found it incomplete. */
  private void aBarrierAwaitsTheLast() throws IOException {
    Slab nothing = Slab.of(new byte[0]);
    for (int heard = 1; world.rank() == 0 && heard < world.size(); heard++) {
      world.receive(nothing, heard, 0);
    }
    Request barrier = world.startBarrier();
    if (world.rank() > 0) {
      Check.equal(false, barrier.isComplete());
      world.send(nothing, 0, 0);
    }
    barrier.await();
  }

  /** No rank makes a call until its results are there, so only the engine can have moved them. */
  private void callsGoOnWhileEveryRankComputes() throws IOException {
    long[] ones = new long[5000];
    Arrays.fill(ones, 1);
    long[] sums = new long[ones.length];
    long[] ranks = new long[world.size()];
    List<Request> requests =
        List.of(
            world.startAllReduce(Slab.of(ones), Slab.of(sums), Operator.SUM),
            world.startAllGather(Slab.of(new long[] {world.rank() + 1}), Slab.of(ranks)));
    while (LongStream.of(sums).anyMatch(sum -> sum != world.size())
        || LongStream.of(ranks).anyMatch(rank -> rank == 0)) {
      LockSupport.parkNanos(1_000_000);
      VarHandle.acquireFence();
    }
    Request.awaitAll(requests);
    Check.equal(LongStream.rangeClosed(1, world.size()).toArray(), ranks);
  }

  private void communicatorsStartInAnyOrder() throws IOException {
    try (Communicator copy = world.duplicate()) {
      long[][] sums = {{1}, {2}};
      List<Request> requests = new ArrayList<>();
      for (int turn = 0; turn < 2; turn++) {
        int which = (turn + world.rank()) % 2;
        Slab sum = Slab.of(sums[which]);
        requests.add((which == 0 ? world : copy).startAllReduce(sum, sum, Operator.SUM));
      }
      Request.awaitAll(requests);
      Check.equal(new long[][] {{world.size()}, {2L * world.size()}}, sums);
    }
  }
}
