package io.hyperslab.tests.comm;

import static io.hyperslab.tests.comm.Round.slabs;
import static io.hyperslab.tests.comm.Round.value;

import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Request;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Exchanges on grids whose axes have walls, wrap round, or lead both ways to one rank. */
record NeighbourContract(Communicator world) {
  private static final int SIDES = 4;

  void run() throws IOException {
    Shape shape = Shape.evenGrid(world.size(), 2);
    for (boolean[] periodic : new boolean[][] {{true, false}, {false, true}}) {
      try (CartesianGrid grid = CartesianGrid.of(world, shape, periodic)) {
        for (int count : new int[] {1, 2100}) {
          for (boolean started : new boolean[] {false, true}) {
            try (Round round = new Round(world, count)) {
              equalBlocks(grid, round, started);
              varyingBlocks(grid, round, started);
            }
          }
        }
      }
    }
    misuse(shape);
  }

  private static int neighbour(CartesianGrid grid, int side) {
    return grid.neighbour(side / 2, side % 2 == 0 ? -1 : 1);
  }

  private static void equalBlocks(CartesianGrid grid, Round r, boolean started) throws IOException {
    Slab source = r.own(SIDES * r.count).slab();
    Buffer target = r.poisoned(SIDES * r.count);
    if (started) {
      Request request = grid.startExchange(source, target.slab());
      grid.communicator().barrier();
      request.await();
    } else {
      grid.exchange(source, target.slab());
    }
    int[] from = IntStream.range(0, SIDES).map(side -> neighbour(grid, side)).toArray();
    target.expect(i ->
        from[i / r.count] == Communicator.NO_RANK
            ? Memory.POISON
            : value(from[i / r.count], (i / r.count ^ 1) * r.count + i % r.count));
  }

  private static void varyingBlocks(CartesianGrid grid, Round r, boolean started)
      throws IOException {
    List<Buffer> sources = new ArrayList<>();
    List<Buffer> targets = new ArrayList<>();
    for (int side = 0; side < SIDES; side++) {
      int shift = side;
      sources.add(r.filled(r.varying(r.rank + side), i -> value(r.rank, i + shift)));
      int from = neighbour(grid, side);
      targets.add(r.poisoned(from == Communicator.NO_RANK ? 2 : r.varying(from + (side ^ 1))));
    }
    if (started) {
      grid.startExchange(slabs(sources), slabs(targets)).await();
    } else {
      grid.exchange(slabs(sources), slabs(targets));
    }
    for (int side = 0; side < SIDES; side++) {
      int from = neighbour(grid, side);
      int shift = side ^ 1;
      targets
          .get(side)
          .expect(i -> from == Communicator.NO_RANK ? Memory.POISON : value(from, i + shift));
    }
  }

  private void misuse(Shape shape) throws IOException {
    try (CartesianGrid grid = CartesianGrid.of(world, shape, true, true)) {
      Slab four = Slab.of(new long[SIDES]);
      List<Slab> same = Collections.nCopies(SIDES, Slab.of(new long[] {world.rank()}));
      illegal("exchanges 4 blocks", () -> grid.exchange(List.of(four), same));
      illegal("into 4 equal blocks", () -> grid.exchange(Slab.of(new byte[6]), four));
      illegal("no form in place", () -> grid.exchange(four, four));
      illegal("overlap each other", () -> grid.startExchange(same, same));
      long[] heard = new long[SIDES];
      grid.exchange(
          same, IntStream.range(0, SIDES).mapToObj(i -> Slab.of(heard).slice(8L * i, 8)).toList());
      Check.equal(
          IntStream.range(0, SIDES).mapToLong(side -> neighbour(grid, side)).toArray(), heard);
    }
  }

  private static void illegal(String words, Check.Call call) {
    Check.refused(IllegalArgumentException.class, words, call);
  }
}
