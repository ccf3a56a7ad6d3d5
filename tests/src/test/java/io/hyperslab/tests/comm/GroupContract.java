package io.hyperslab.tests.comm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Request;
import io.hyperslab.comm.Status;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Communicators made from others, and grids. */
record GroupContract(Communicator world) {
  void run() throws IOException {
    duplicatesKeepMessagesApart();
    splitOrdersByKey();
    hostsPartitionTheRanks();
    gridsKnowTheirNeighbours();
  }

  private void duplicatesKeepMessagesApart() throws IOException {
    int next = (world.rank() + 1) % world.size();
    MemorySegment memory;
    try (Communicator copy = world.duplicate();
        Communicator another = copy.duplicate()) {
      List<Communicator> all = List.of(world, copy, another);
      List<Request> sends = new ArrayList<>();
      for (Communicator each : all) {
        sends.add(each.startSend(Slab.of(new int[] {sends.size()}), next, 0));
      }
      int[] heard = new int[1];
      for (int i = 2; i >= 0; i--) {
        all.get(i).receive(Slab.of(heard), Communicator.ANY_RANK, Communicator.ANY_TAG);
        Check.equal(i, heard[0]);
      }
      Request.awaitAll(sends);
      memory = copy.allocate(5000);
      Check.equal(new byte[5000], memory.toArray(JAVA_BYTE));
    }
    Check.equal(false, memory.scope().isAlive());
  }

  private void splitOrdersByKey() throws IOException {
    try (Communicator half = world.split(-(world.rank() % 2), -world.rank())) {
      List<Integer> expected =
          IntStream.range(0, world.size())
              .filter(rank -> rank % 2 == world.rank() % 2)
              .boxed()
              .toList()
              .reversed();
      Check.equal(expected, worldRanks(half));
      Check.equal(expected.indexOf(world.rank()), half.rank());
      int previous = (half.rank() + half.size() - 1) % half.size();
      int[] heard = new int[1];
      Status status =
          half.sendReceive(
              Slab.of(new int[] {world.rank()}),
              (half.rank() + 1) % half.size(),
              0,
              Slab.of(heard),
              Communicator.ANY_RANK,
              0);
      Check.equal(List.of(previous, expected.get(previous)), List.of(status.source(), heard[0]));
    }
  }

  private void hostsPartitionTheRanks() throws IOException {
    try (Communicator host = world.splitByHost()) {
      Check.equal(true, host.onOneHost());
      Check.equal(world.onOneHost(), host.size() == world.size());
      Check.equal(worldRanks(host).stream().sorted().toList(), worldRanks(host));
      Check.equal(
          (long) world.size(), world.allReduce(host.rank() == 0 ? host.size() : 0, Operator.SUM));
    }
  }

  private void gridsKnowTheirNeighbours() throws IOException {
    Shape shape = Shape.evenGrid(world.size(), 2);
    int columns = (int) shape.length(1);
    int rank = world.rank();
    try (CartesianGrid grid = CartesianGrid.of(world, shape, true, false);
        CartesianGrid row = grid.subgrid(1)) {
      Check.equal(new int[] {rank / columns, rank % columns}, grid.coordinatesOf(rank));
      Check.equal(rank, grid.rankAt(grid.coordinatesOf(rank)));
      Check.equal(Math.floorMod(rank - columns, world.size()), grid.neighbour(0, -1));
      Check.equal(
          (rank + 1) % columns == 0 ? Communicator.NO_RANK : rank + 1, grid.neighbour(1, 1));
      Check.equal(Communicator.NO_RANK, grid.neighbour(1, Integer.MAX_VALUE));
      Check.equal(List.of(Shape.of(columns), false), List.of(row.shape(), row.isPeriodic(0)));
      int first = rank - rank % columns;
      Check.equal(
          IntStream.range(first, first + columns).boxed().toList(), worldRanks(row.communicator()));
    }
  }

  private List<Integer> worldRanks(Communicator part) throws IOException {
    int[] ranks = new int[part.size()];
    part.allGather(Slab.of(new int[] {world.rank()}), Slab.of(ranks));
    return Arrays.stream(ranks).boxed().toList();
  }
}
