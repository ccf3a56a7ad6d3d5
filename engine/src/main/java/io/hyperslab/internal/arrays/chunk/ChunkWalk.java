package io.hyperslab.internal.arrays.chunk;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;

/**
 * Steps through the chunks that hold at least one element of a region, in row-major order. A
 * strided region skips the chunks that it jumps over. One thread uses a walk.
 */
public final class ChunkWalk {
  private final Region region;
  private final Shape chunk;
  private final long[] position;
  private final long[] first;
  private final long[] counts;
  private boolean started;
  private boolean ended;

  /** Starts before the first chunk. */
  public ChunkWalk(Region region, Shape chunk) {
    this.region = region;
    this.chunk = chunk;
    position = new long[region.rank()];
    first = new long[region.rank()];
    counts = new long[region.rank()];
    ended = region.isEmpty();
  }

  /** Moves to the next chunk, and tells whether there is one. */
  public boolean next() {
    if (ended) {
      return false;
    }
    int axis = -1;
    if (started) {
      axis = position.length - 1;
      while (axis >= 0 && first[axis] + counts[axis] == region.count(axis)) {
        axis--;
      }
      if (axis < 0) {
        ended = true;
        return false;
      }
      enter(axis, first[axis] + counts[axis]);
    }
    started = true;
    for (int later = axis + 1; later < position.length; later++) {
      enter(later, 0);
    }
    return true;
  }

  /** Returns the chunk's position, counted in chunks, in a new array. */
  public long[] position() {
    return position.clone();
  }

  /** Returns the region's elements in this chunk, in the chunk's own indices; it may be strided. */
  public Region inChunk() {
    long[] start = new long[position.length];
    long[] strides = new long[position.length];
    for (int axis = 0; axis < start.length; axis++) {
      start[axis] = (region.start(axis) + first[axis] * region.stride(axis)) % chunk.length(axis);
      strides[axis] = counts[axis] == 1 ? 1 : region.stride(axis);
    }
    return Region.of(start, counts).strided(strides);
  }

  /** Returns the same elements as a box within the region's own shape. */
  public Region inRegion() {
    return Region.of(first, counts);
  }

  /** Moves an axis to the chunk that holds the region's element number {@code element}. */
  private void enter(int axis, long element) {
    long index = region.start(axis) + element * region.stride(axis);
    long length = chunk.length(axis);
    position[axis] = index / length;
    first[axis] = element;
    counts[axis] =
        Math.min(
            region.count(axis) - element,
            Math.ceilDiv(length - index % length, region.stride(axis)));
  }
}
