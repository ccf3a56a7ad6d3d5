package io.hyperslab.comm;

import io.hyperslab.internal.ranks.collective.Movements;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.StartedCall;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks laid out on a grid in row-major order, as {@link Shape#block} numbers them. Immutable, and
 * every method but {@link #of}, {@link #subgrid} and the exchanges is local.
 */
public final class CartesianGrid implements AutoCloseable {
  private final Communicator communicator;
  private final Shape shape;
  private final boolean[] periodic;

  /** The rank below and the rank above this one, for each axis in turn. */
  private final int[] neighbours;

  private CartesianGrid(Communicator communicator, Shape shape, boolean[] periodic) {
    this.communicator = communicator;
    this.shape = shape;
    this.periodic = periodic;
    this.neighbours = new int[2 * shape.rank()];
    for (int side = 0; side < neighbours.length; side++) {
      neighbours[side] = neighbour(side / 2, side % 2 == 0 ? -1 : 1);
    }
  }

  /**
   * Lays the ranks out on a grid, for the caller to close. They keep their numbers. Collective.
   *
   * @param shape one cell for each rank, as from {@link Shape#evenGrid}
   * @param periodic for each axis, whether its ends are neighbours; or nothing, if none are
   */
  public static CartesianGrid of(Communicator ranks, Shape shape, boolean... periodic)
      throws IOException {
    if (shape.elementCount() != ranks.size()) {
      throw new IllegalArgumentException(
          "a grid of %s needs %d ranks, not %d"
              .formatted(shape, shape.elementCount(), ranks.size()));
    }
    if (periodic.length != 0 && periodic.length != shape.rank()) {
      throw new IllegalArgumentException(
          "the grid has %d axes, but %d are called periodic or not"
              .formatted(shape.rank(), periodic.length));
    }
    boolean[] wraps = Arrays.copyOf(periodic, shape.rank());
    long arguments = 31L * Arrays.hashCode(shape.lengths()) + Arrays.hashCode(wraps);
    return new CartesianGrid(ranks.duplicate(Collective.GRID, arguments), shape, wraps);
  }

  /** Returns the grid's own communicator, which is closed with it. Local. */
  public Communicator communicator() {
    return communicator;
  }

  /** Returns the number of ranks along each axis. Local. */
  public Shape shape() {
    return shape;
  }

  /** Returns whether the ends of an axis are neighbours. Local. */
  public boolean isPeriodic(int axis) {
    return periodic[checkAxis(axis)];
  }

  /** Returns a rank's coordinates. Local. */
  public int[] coordinatesOf(int rank) {
    communicator.group.requireRank(rank);
    int[] coordinates = new int[shape.rank()];
    for (int axis = coordinates.length - 1, rest = rank; axis >= 0; rest /= length(axis--)) {
      coordinates[axis] = rest % length(axis);
    }
    return coordinates;
  }

  /**
   * Returns the rank at some coordinates, which wrap round on periodic axes; or {@link
   * Communicator#NO_RANK} if they lie past an edge. Local.
   */
  public int rankAt(int... coordinates) {
    if (coordinates.length != shape.rank()) {
      throw new IllegalArgumentException(
          "the grid has %d axes, not %d".formatted(shape.rank(), coordinates.length));
    }
    int rank = 0;
    for (int axis = 0; axis < coordinates.length; axis++) {
      int wrapped = Math.floorMod(coordinates[axis], length(axis));
      if (wrapped != coordinates[axis] && !periodic[axis]) {
        return Communicator.NO_RANK;
      }
      rank = rank * length(axis) + wrapped;
    }
    return rank;
  }

  /**
   * Returns the rank that lies some steps from this one along an axis, backwards if negative; or
   * {@link Communicator#NO_RANK} past an edge. Local.
   */
  public int neighbour(int axis, int steps) {
    int[] coordinates = coordinatesOf(communicator.rank());
    int length = length(checkAxis(axis));
    coordinates[axis] += periodic[axis] ? steps % length : Math.clamp(steps, -length, length);
    return rankAt(coordinates);
  }

  /**
   * Returns the grid of the ranks that differ from this one only along the given axes, such as its
   * row, for the caller to close. Collective.
   *
   * @param axes in ascending order
   */
  public CartesianGrid subgrid(int... axes) throws IOException {
    int[] origin = coordinatesOf(communicator.rank());
    long[] lengths = new long[axes.length];
    boolean[] wraps = new boolean[axes.length];
    for (int i = 0; i < axes.length; i++) {
      if (i > 0 && axes[i] <= axes[i - 1]) {
        throw new IllegalArgumentException("the axes must ascend: " + Arrays.toString(axes));
      }
      origin[checkAxis(axes[i])] = 0;
      lengths[i] = length(axes[i]);
      wraps[i] = periodic[axes[i]];
    }
    Communicator part =
        communicator.split(Collective.SUBGRID, Arrays.hashCode(axes), rankAt(origin), 0);
    return new CartesianGrid(part, Shape.of(lengths), wraps);
  }

  /**
   * Sends a block to each neighbour and receives one from each. Both lists hold two blocks for each
   * axis in turn: for the neighbour below, then for the one above. Past an edge nothing is sent,
   * and the target is unchanged. Collective.
   *
   * @param sources may overlap each other, or all be one slab
   * @param targets each as large as what its neighbour sends; apart from each other and from the
   *     sources
   */
  public void exchange(List<Slab> sources, List<Slab> targets) throws IOException {
    exchange(Collective.NEIGHBOURS, sources, targets);
  }

  /** As {@link #exchange(List, List)}, with each buffer cut into equal blocks. Collective. */
  public void exchange(Slab source, Slab target) throws IOException {
    exchange(blocks(source), blocks(target));
  }

  /**
   * Starts {@link #exchange(List, List)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startExchange(List<Slab> sources, List<Slab> targets) throws IOException {
    return communicator.request(exchange(Collective.START_NEIGHBOURS, sources, targets));
  }

  /**
   * Starts {@link #exchange(Slab, Slab)}, which borrows its buffers until the request is complete.
   * Collective.
   */
  public Request startExchange(Slab source, Slab target) throws IOException {
    return startExchange(blocks(source), blocks(target));
  }

  /** Closes the grid's communicator. Local. */
  @Override
  public void close() {
    communicator.close();
  }

  private @Nullable StartedCall exchange(Collective kind, List<Slab> sources, List<Slab> targets)
      throws IOException {
    if (sources.size() != neighbours.length || targets.size() != neighbours.length) {
      throw new IllegalArgumentException(
          "a grid of %d axes exchanges %d blocks, but there are %d sources and %d targets"
              .formatted(shape.rank(), neighbours.length, sources.size(), targets.size()));
    }
    List<Slab> sent = new ArrayList<>();
    List<Slab> filled = new ArrayList<>();
    for (int side = 0; side < neighbours.length; side++) {
      if (neighbours[side] == communicator.rank()) {
        BufferChecks.requireSize(
            "target of a rank's own block",
            targets.get(side ^ 1),
            1,
            sources.get(side).sizeBytes());
      }
      if (neighbours[side] != Communicator.NO_RANK) {
        sent.add(sources.get(side));
        filled.add(targets.get(side));
      }
    }
    long bytes = BufferChecks.requireBlocks(sent, sent.size(), false);
    BufferChecks.requireBlocks(filled, filled.size(), true);
    BufferChecks.requireApart(
        BufferChecks.joined(sent), BufferChecks.joined(filled), "an exchange has no form in place");
    try (var call = communicator.exchange.begin(kind, CallSignature.NO_ROOT, 0, bytes)) {
      Movements.withNeighbours(call, neighbours, sources, targets);
      return call.complete();
    }
  }

  private List<Slab> blocks(Slab all) {
    long bytes = neighbours.length == 0 ? 0 : all.sizeBytes() / neighbours.length;
    if (bytes * neighbours.length != all.sizeBytes()) {
      throw new IllegalArgumentException(
          "a buffer of %d bytes cannot be cut into %d equal blocks"
              .formatted(all.sizeBytes(), neighbours.length));
    }
    return IntStream.range(0, neighbours.length)
        .mapToObj(side -> all.slice(side * bytes, bytes))
        .toList();
  }

  private int length(int axis) {
    return (int) shape.length(axis);
  }

  private int checkAxis(int axis) {
    if (axis < 0 || axis >= shape.rank()) {
      throw new IllegalArgumentException(
          "there is no axis %d in a grid of %d axes".formatted(axis, shape.rank()));
    }
    return axis;
  }
}
