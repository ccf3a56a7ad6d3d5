package io.hyperslab.h5.data;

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
  static Region clip(Region region, Shape array) {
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

  /** Returns the same counts and strides, from index 0. */
  static Region atOrigin(Region region) {
    return region.shape().whole().strided(strides(region));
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
  static Shape ofChunks(Region region, Shape chunk, long limit) {
    long[] lengths = stretch(chunksSpanned(region, chunk), limit).lengths();
    Arrays.setAll(lengths, axis -> lengths[axis] * chunk.length(axis));
    return Shape.of(lengths);
  }

  /** Returns how many chunks a region that is not empty touches along each axis. */
  static Shape chunksSpanned(Region region, Shape chunk) {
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
}
