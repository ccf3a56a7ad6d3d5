package io.hyperslab.internal.arrays.chunk;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.Arrays;

/** Arithmetic on regions and the boxes inside them. */
public final class Boxes {
  private Boxes() {}

  /** Returns the elements of {@code outer} that a box within its shape picks. */
  public static Region part(Region outer, Region inner) {
    long[] start = new long[outer.rank()];
    Arrays.setAll(start, axis -> outer.start(axis) + inner.start(axis) * outer.stride(axis));
    return Region.of(start, inner.shape().lengths()).strided(strides(outer));
  }

  /** Returns the part of a region that lies inside an array; it has the same first element. */
  public static Region clip(Region region, Shape array) {
    Region inside = region;
    for (int axis = 0; axis < region.rank(); axis++) {
      if (region.end(axis) > array.length(axis)) {
        long[] counts = inside.shape().lengths();
        long room = Math.max(0, array.length(axis) - region.start(axis));
        counts[axis] = Math.ceilDiv(room, region.stride(axis));
        inside = part(region, Shape.of(counts).whole());
      }
    }
    return inside;
  }

  /** Returns the row-major index in an array of a region's first element. */
  public static long firstIndex(Region region, Shape array) {
    long index = 0;
    for (int axis = 0; axis < region.rank(); axis++) {
      index = index * array.length(axis) + region.start(axis);
    }
    return index;
  }

  /**
   * Returns a tile of at most {@code limit} elements, or one, such that each tile of an array is a
   * single stretch of its row-major order.
   */
  public static Shape stretch(Shape array, long limit) {
    long[] lengths = new long[array.rank()];
    long room = limit;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      lengths[axis] = Math.clamp(room, 1, Math.max(1, array.length(axis)));
      room /= lengths[axis];
    }
    return Shape.of(lengths);
  }

  /** Returns a tile of whole chunks that suits a region, of at most {@code limit} chunks or one. */
  public static Shape ofChunks(Region region, Shape chunk, long limit) {
    long[] lengths = stretch(chunksSpanned(region, chunk), limit).lengths();
    Arrays.setAll(lengths, axis -> lengths[axis] * chunk.length(axis));
    return Shape.of(lengths);
  }

  /** Returns a tile of an array: as many whole units as fit in {@code limit} elements, or one. */
  public static Shape ofUnits(Shape array, Shape unit, long limit) {
    Shape one = within(unit, array);
    return within(ofChunks(array.whole(), one, limit / one.elementCount()), array);
  }

  private static Shape within(Shape tile, Shape array) {
    long[] lengths = tile.lengths();
    Arrays.setAll(lengths, axis -> Math.max(1, Math.min(lengths[axis], array.length(axis))));
    return Shape.of(lengths);
  }

  /** Returns how many chunks a region that is not empty touches along each axis. */
  public static Shape chunksSpanned(Region region, Shape chunk) {
    long[] spans = new long[chunk.rank()];
    for (int axis = 0; axis < spans.length; axis++) {
      long length = chunk.length(axis);
      long crossed = Math.ceilDiv(region.end(axis), length) - region.start(axis) / length;
      spans[axis] = Math.min(crossed, region.count(axis));
    }
    return Shape.of(spans);
  }

  private static long[] strides(Region region) {
    long[] strides = new long[region.rank()];
    Arrays.setAll(strides, region::stride);
    return strides;
  }

  /** Returns a box of one record, with the record's axis before its own. */
  public static Region inRecord(long record, Region box) {
    long[][] axes = new long[3][box.rank() + 1];
    axes[0][0] = record;
    axes[1][0] = 1;
    axes[2][0] = 1;
    for (int axis = 0; axis < box.rank(); axis++) {
      axes[0][axis + 1] = box.start(axis);
      axes[1][axis + 1] = box.count(axis);
      axes[2][axis + 1] = box.stride(axis);
    }
    return Region.of(axes[0], axes[1]).strided(axes[2]);
  }

  /** Returns how many of an array's elements the chunk at a position holds. */
  public static long held(Shape array, Shape chunk, long[] position) {
    long count = 1;
    for (int axis = 0; axis < position.length; axis++) {
      long length = chunk.length(axis);
      count *= Math.min(length, array.length(axis) - position[axis] * length);
    }
    return count;
  }

  /** Walks the stretches of a box, in its own indices, that follow each other in an array. */
  public static ChunkWalk runsOf(Region box, Shape array) {
    long length = 1;
    for (int axis = box.rank() - 1; axis >= 0; axis--) {
      length *= box.count(axis);
      if (box.count(axis) < array.length(axis)) {
        break;
      }
    }
    return new ChunkWalk(box.shape().whole(), stretch(box.shape(), length));
  }
}
