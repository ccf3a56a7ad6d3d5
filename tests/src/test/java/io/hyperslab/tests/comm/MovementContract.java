package io.hyperslab.tests.comm;

import static io.hyperslab.tests.comm.Round.slabs;
import static io.hyperslab.tests.comm.Round.value;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Request;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Barrier, broadcast, gather, scatter, all-gather and all-to-all. */
record MovementContract(Communicator world) {
  private static final Slab IGNORED = Slab.of(new byte[0]);

  void run() throws IOException {
    barrierWaitsForTheLastRank();
    arraysOfUnknownLength();
    // Nothing, eager messages, and blocks too large in all for a tree.
    for (int count : new int[] {0, 1, 31, 300, 70_001 / world.size()}) {
      try (Round round = new Round(world, count)) {
        broadcast(round);
        gatherAndScatter(round);
        gatherAndScatterVarying(round);
        allGather(round);
        allToAll(round);
      }
    }
  }

  /** A rank that left the barrier early would be heard from before the last rank had entered. */
  private void barrierWaitsForTheLastRank() throws IOException {
    int last = world.size() - 1;
    if (world.rank() == last) {
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      Check.equal(Optional.empty(), world.tryProbe(Communicator.ANY_RANK, Communicator.ANY_TAG));
    }
    world.barrier();
    Request send = world.startSend(IGNORED, last, 0);
    for (int rank = 0; world.rank() == last && rank <= last; rank++) {
      world.receive(IGNORED, rank, 0);
    }
    send.await();
  }

  private void arraysOfUnknownLength() throws IOException {
    for (int root = 0; root < world.size(); root++) {
      Check.equal(bytesOf(root), world.broadcast(bytesOf(world.rank()), root));
    }
    Check.equal(
        IntStream.range(0, world.size()).mapToObj(MovementContract::bytesOf).toArray(),
        world.allGather(bytesOf(world.rank())).toArray());
  }

  private static byte[] bytesOf(int rank) {
    byte[] bytes = new byte[rank % 4 * 7001];
    new Random(rank).nextBytes(bytes);
    return bytes;
  }

  private void broadcast(Round r) throws IOException {
    int root = r.root();
    Buffer data = r.own(r.count);
    world.broadcast(data.slab(), root);
    data.expect(i -> value(root, i));
  }

  private void gatherAndScatter(Round r) throws IOException {
    int root = r.root();
    Buffer own = r.own(r.count);
    Buffer all = r.poisoned(r.rank == root ? r.count * r.size : 0);
    world.gather(own.slab(), r.rank == root ? all.slab() : IGNORED, root);
    all.expect(i -> value(i / r.count, i % r.count));
    own.expect(i -> value(r.rank, i));
    Buffer back = r.poisoned(r.count);
    world.scatter(all.slab(), back.slab(), root);
    back.expect(i -> value(r.rank, i));
  }

  private void gatherAndScatterVarying(Round r) throws IOException {
    int root = r.root();
    List<Buffer> all =
        r.rank == root ? r.forEachRank(each -> r.poisoned(r.varying(each))) : List.of();
    world.gather(r.own(r.varying(r.rank)).slab(), slabs(all), root);
    expectEachRanks(all);
    Buffer back = r.poisoned(r.varying(r.rank));
    world.scatter(slabs(all), back.slab(), root);
    back.expect(i -> value(r.rank, i));
  }

  private void allGather(Round r) throws IOException {
    Buffer all = r.poisoned(r.count * r.size);
    world.allGather(r.own(r.count).slab(), all.slab());
    all.expect(i -> value(i / r.count, i % r.count));

    Buffer inPlace = r.filled(r.count * r.size, i -> value(r.rank, i));
    world.allGather(inPlace.range((long) r.rank * r.count, r.count), inPlace.slab());
    inPlace.expect(i -> value(i / r.count, i));

    List<Buffer> blocks = r.forEachRank(each -> r.poisoned(r.varying(each)));
    world.allGather(r.own(r.varying(r.rank)).slab(), slabs(blocks));
    expectEachRanks(blocks);
  }

  private void allToAll(Round r) throws IOException {
    Buffer source = r.own(r.count * r.size);
    Buffer target = r.poisoned(r.count * r.size);
    world.allToAll(source.slab(), target.slab());
    target.expect(i -> value(i / r.count, r.rank * r.count + i % r.count));
    source.expect(i -> value(r.rank, i));

    List<Buffer> sources =
        r.forEachRank(to -> r.filled(r.varying(2 * r.rank + to), i -> value(r.rank, i) + to));
    List<Buffer> targets = r.forEachRank(from -> r.poisoned(r.varying(2 * from + r.rank)));
    world.allToAll(slabs(sources), slabs(targets));
    IntStream.range(0, r.size)
        .forEach(from -> targets.get(from).expect(i -> value(from, i) + r.rank));
  }

  private static void expectEachRanks(List<Buffer> blocks) {
    IntStream.range(0, blocks.size()).forEach(rank -> blocks.get(rank).expect(i -> value(rank, i)));
  }
}
