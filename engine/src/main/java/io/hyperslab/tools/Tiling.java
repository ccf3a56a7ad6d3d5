package io.hyperslab.tools;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.Arrays;

/** An array cut into tiles of bounded size, numbered in row-major order. */
final class Tiling {
  private final Shape shape;
  private final long[] tile;
  private final long count;

  /**
   * Makes each tile of as many whole units as fit in {@code maxElements}, and at least one. Only
   * once the later axes are whole does a tile grow along an earlier one.
   */
  Tiling(Shape shape, long[] unit, long maxElements) {
    this.shape = shape;
    tile = new long[shape.rank()];
    long elements = 1;
    for (int axis = 0; axis < tile.length; axis++) {
      tile[axis] = Math.max(1, Math.min(unit[axis], shape.length(axis)));
      elements *= tile[axis];
    }
    for (int axis = tile.length - 1; axis >= 0; axis--) {
      long others = elements / tile[axis];
      long fitting = Math.max(1, maxElements / elements) * tile[axis];
      tile[axis] = Math.max(1, Math.min(fitting, shape.length(axis)));
      elements = others * tile[axis];
      if (tile[axis] < shape.length(axis)) {
        break;
      }
    }
    long tiles = 1;
    for (int axis = 0; axis < tile.length; axis++) {
      tiles *= Math.ceilDiv(shape.length(axis), tile[axis]);
    }
    count = tiles;
  }

  /** Returns tiles that follow each other in the row-major order of the elements too. */
  static Tiling inOrder(Shape shape, long maxElements) {
    return new Tiling(shape, ones(shape.rank()), maxElements);
  }

  static long[] ones(int rank) {
    long[] ones = new long[rank];
    Arrays.fill(ones, 1);
    return ones;
  }

  long count() {
    return count;
  }

  /** Returns the size of the largest tile. */
  long tileElements() {
    return count == 0 ? 0 : Shape.of(tile).elementCount();
  }

  Region region(long index) {
    long[] start = new long[tile.length];
    long[] counts = new long[tile.length];
    long rest = index;
    for (int axis = tile.length - 1; axis >= 0; axis--) {
      long across = Math.ceilDiv(shape.length(axis), tile[axis]);
      start[axis] = rest % across * tile[axis];
      counts[axis] = Math.min(tile[axis], shape.length(axis) - start[axis]);
      rest /= across;
    }
    return Region.of(start, counts);
  }
}
