package io.hyperslab.internal.arrays.request;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Variable;
import java.util.Arrays;

/** Regions as they relate to variables. */
public final class Regions {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  private Regions() {}

  /** Requires the variable's rank, and room on every fixed axis. */
  public static void requireFits(Variable variable, Region region) {
    if (region.rank() != variable.rank()) {
      throw new IllegalArgumentException(
          "%s has %s axes, but the region %s has %s"
              .formatted(variable, variable.rank(), region, region.rank()));
    }
    for (int axis = 0; axis < region.rank() && !region.isEmpty(); axis++) {
      Dimension dimension = variable.dimensions().get(axis);
      requireEnd(variable, region, axis, dimension.fixedLength().orElse(Long.MAX_VALUE));
    }
  }

  /** Requires that a region that fits lies within the variable's current shape. */
  public static void requireWithin(Variable variable, Region region, Shape shape) {
    for (int axis = 0; axis < region.rank() && !region.isEmpty(); axis++) {
      requireEnd(variable, region, axis, shape.length(axis));
    }
  }

  private static void requireEnd(Variable variable, Region region, int axis, long length) {
    if (region.end(axis) > length) {
      throw new IndexOutOfBoundsException(
          "%s: the region %s reaches index %s on axis %s, whose length is %s"
              .formatted(variable, region, region.end(axis) - 1, axis, length));
    }
  }

  /** Returns the region of one element. */
  public static Region element(long[] index) {
    long[] ones = new long[index.length];
    Arrays.fill(ones, 1);
    return Region.of(index, ones);
  }

  /** Returns the length of a Java array for the region. */
  public static int arrayLength(Region region) {
    if (region.elementCount() > MAX_ARRAY_LENGTH) {
      throw new IllegalArgumentException(
          "the region %s is too large for a Java array; read it in parts, or into a MemorySegment"
              .formatted(region));
    }
    return (int) region.elementCount();
  }
}
