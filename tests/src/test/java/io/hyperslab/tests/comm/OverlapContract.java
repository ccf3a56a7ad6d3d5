package io.hyperslab.tests.comm;

import static io.hyperslab.comm.Operator.SUM;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.tests.comm.Round.value;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Every call with equal buffers, which are never the same object, and with overlapping ones. */
record OverlapContract(Communicator world) {
  private static final int LARGE_LONGS = 140_000;

  void run() throws IOException {
    for (int count : new int[] {1, LARGE_LONGS / world.size()}) {
      try (Round round = new Round(world, count)) {
        exchanges(round);
        ownBlocks(round);
        reductions(round);
        scatteredReductions(round);
      }
    }
    for (int count : new int[] {2, LARGE_LONGS / world.size()}) {
      try (Round round = new Round(world, count)) {
        refusals(round);
      }
    }
    windowRefusals();
  }

  private void exchanges(Round round) throws IOException {
    int n = round.count;
    int all = n * round.size;
    int before = (round.rank + round.size - 1) % round.size;
    Buffer ring = round.own(all);
    world.sendReceive(ring.slab(), (round.rank + 1) % round.size, 0, ring.range(0, all), before, 0);
    ring.expect(i -> value(before, i));

    Buffer equal = round.own(all);
    world.allToAll(equal.slab(), equal.range(0, all));
    equal.expect(i -> value(i / n, round.rank * n + i % n));

    Buffer listed = round.own(all);
    world.allToAll(blocks(listed, n), blocks(listed, n));
    listed.expect(i -> value(i / n, round.rank * n + i % n));
  }

  private void ownBlocks(Round round) throws IOException {
    int n = round.count;
    int all = n * round.size;
    long own = (long) round.rank * n;
    for (int form = 0; form < 5; form++) {
      int root = round.root();
      Buffer data = round.own(all);
      switch (form) {
        case 0 -> world.gather(data.range(own, n), data.slab(), root);
        case 1 -> world.gather(data.range(own, n), blocks(data, n), root);
        case 2 -> world.allGather(data.range(own, n), data.slab());
        case 3 -> world.allGather(data.range(own, n), blocks(data, n));
        default -> world.allGather(data.range(0, all), data.slab());
      }
      boolean collects = form >= 2 || root == round.rank;
      data.expect(i -> value(collects ? i / n : round.rank, i));
    }
    for (boolean listed : new boolean[] {false, true}) {
      int root = round.root();
      Buffer data = round.own(all);
      if (listed) {
        world.scatter(blocks(data, n), data.range(own, n), root);
      } else {
        world.scatter(data.slab(), data.range(own, n), root);
      }
      data.expect(i -> value(i / n == round.rank ? root : round.rank, i));
    }
  }

  private void reductions(Round round) throws IOException {
    int all = round.count * round.size;
    int root = round.root();
    Buffer reduced = round.own(all);
    world.reduce(reduced.slab(), reduced.range(0, all), SUM, root);
    reduced.expect(i -> round.rank == root ? sum(round.size, i) : value(round.rank, i));
    Buffer everywhere = round.own(all);
    world.allReduce(everywhere.slab(), everywhere.range(0, all), SUM);
    everywhere.expect(i -> sum(round.size, i));
    Buffer inclusive = round.own(all);
    world.scan(inclusive.slab(), inclusive.range(0, all), SUM);
    inclusive.expect(i -> sum(round.rank + 1, i));
    Buffer exclusive = round.own(all);
    world.exclusiveScan(exclusive.slab(), exclusive.range(0, all), SUM);
    exclusive.expect(i -> sum(Math.max(1, round.rank), i));
  }

  private void scatteredReductions(Round round) throws IOException {
    int n = round.count;
    int all = n * round.size;
    for (int form = 0; form < 4; form++) {
      Buffer data = round.own(all);
      switch (form) {
        case 0 -> world.reduceScatter(data.slab(), data.range(0, all), SUM);
        case 1 -> world.reduceScatter(data.slab(), data.range(0, n), SUM);
        case 2 -> world.reduceScatter(blocks(data, n), data.range(0, n), SUM);
        default -> world.reduceScatter(data.slab(), data.range((long) round.rank * n, n), SUM);
      }
      int block = form == 3 ? round.rank : 0;
      data.expect(
          i -> i / n == block ? sum(round.size, round.rank * n + i % n) : value(round.rank, i));
    }
  }

  /** Each is refused before anything is sent, so the ranks need not make the same calls. */
  private void refusals(Round round) {
    int n = round.count;
    int all = n * round.size;
    int me = round.rank;
    Buffer data = round.own(all + 1);
    Slab whole = data.range(0, all);
    Slab shifted = data.range(1, all);
    Slab astride = data.range(1, n);
    Slab twice = Slab.concat(data.range(0, 1), data.range(0, all - 1));
    Slab apart = round.own(all).slab();
    List<Slab> blocks = blocks(data, n);
    List<Slab> moved =
        IntStream.range(0, round.size).mapToObj(i -> data.range(i * n + 1L, n)).toList();
    refused(() -> world.sendReceive(whole, me, 0, shifted, me, 0));
    refused(() -> world.receive(twice, me, 0));
    refused(() -> world.startReceive(twice, me, 0));
    refused(() -> world.gather(astride, whole, me));
    refused(() -> world.gather(astride, blocks, me));
    refused(() -> world.scatter(whole, astride, me));
    refused(() -> world.scatter(blocks, astride, me));
    refused(() -> world.allGather(astride, whole));
    refused(() -> world.allGather(astride, blocks));
    refused(() -> world.allToAll(whole, shifted));
    refused(() -> world.allToAll(blocks, moved));
    refused(() -> world.reduce(whole, shifted, SUM, me));
    refused(() -> world.allReduce(whole, shifted, SUM));
    refused(() -> world.allReduce(apart, twice, SUM));
    refused(() -> world.scan(whole, shifted, SUM));
    refused(() -> world.exclusiveScan(whole, shifted, SUM));
    refused(() -> world.reduceScatter(whole, astride, SUM));
    refused(() -> world.reduceScatter(blocks, astride, SUM));
    if (round.size > 1) {
      refused(() -> world.broadcast(twice, (me + 1) % round.size));
      Slab mine = apart.slice(0, astride.sizeBytes());
      refused(() -> world.allGather(mine, Collections.nCopies(round.size, astride)));
    }
    data.expect(i -> value(me, i));
  }

  private void windowRefusals() throws IOException {
    try (Window window = Window.allocate(world, 32);
        Epoch own = window.lockExclusive(world.rank())) {
      Slab inside = INT64.over(window.memory(), 8, 2);
      Datatype pair = Datatype.contiguous(2, INT64);
      refused(() -> own.put(inside, 0, pair));
      refused(() -> own.get(inside, 0, pair));
      refused(() -> own.accumulate(inside, 0, pair, SUM));
      Slab three = Slab.of(new long[3]);
      refused(() -> own.fetchAndOp(three.slice(0, 16), three.slice(8, 16), 0, pair, SUM));
    }
  }

  private List<Slab> blocks(Buffer data, int count) {
    return IntStream.range(0, world.size())
        .mapToObj(rank -> data.range((long) rank * count, count))
        .toList();
  }

  private static long sum(int ranks, int index) {
    return ranks * (value(0, index) + value(ranks - 1, index)) / 2;
  }

  private static void refused(Check.Call call) {
    Check.refused(IllegalArgumentException.class, "overlap", call);
  }
}
