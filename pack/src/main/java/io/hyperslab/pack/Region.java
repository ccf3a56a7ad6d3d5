package io.hyperslab.pack;

import java.io.Serializable;
import java.util.Arrays;

/** A box of array elements: a start, a count and a stride on each axis. Immutable. */
public final class Region implements Serializable {
  private static final long serialVersionUID = 1L;

  private final long[] start;
  private final Shape shape;
  private final long[] strides;

  private Region(long[] start, Shape shape, long[] strides) {
    if (shape.rank() != start.length || strides.length != start.length) {
      throw new IllegalArgumentException(
          "a region needs one start, count and stride an axis, but has %d, %d and %d"
              .formatted(start.length, shape.rank(), strides.length));
    }
    this.start = start;
    this.shape = shape;
    this.strides = strides;
    for (int axis = 0; axis < start.length; axis++) {
      Checks.notNegative(start[axis], "a region's start");
      if (strides[axis] < 1) {
        throw new IllegalArgumentException("a region's stride must be positive: " + this);
      }
      long room = Long.MAX_VALUE - 1 - start[axis];
      if (count(axis) > 0 && (room < 0 || count(axis) - 1 > room / strides[axis])) {
        throw new IllegalArgumentException("region " + this + " ends past index 2^63 - 1");
      }
    }
  }

  /** The corner of a region that has no counts yet. */
  public static final class Origin {
    private final long[] start;

    private Origin(long[] start) {
      this.start = start;
    }

    /** Returns the region with this many elements on each axis. */
    public Region sized(long... counts) {
      return of(start, counts);
    }
  }

  /** Begins a region at these indices. */
  public static Origin at(long... start) {
    return new Origin(start.clone());
  }

  /** Returns the region with these starts and counts, and strides of 1. */
  public static Region of(long[] start, long[] counts) {
    long[] strides = new long[start.length];
    Arrays.fill(strides, 1);
    return new Region(start.clone(), Shape.of(counts), strides);
  }

  /** Returns a region with the same starts and counts that takes every n-th index. */
  public Region strided(long... strides) {
    return new Region(start, shape, strides.clone());
  }

  /** Returns the number of axes. */
  public int rank() {
    return start.length;
  }

  /** Returns the first index on an axis. */
  public long start(int axis) {
    return start[axis];
  }

  /** Returns the number of indices on an axis. */
  public long count(int axis) {
    return shape.length(axis);
  }

  /** Returns the step between indices on an axis. */
  public long stride(int axis) {
    return strides[axis];
  }

  /** Returns the last index on an axis plus one, or the start if the count is 0. */
  public long end(int axis) {
    return count(axis) == 0 ? start[axis] : start[axis] + (count(axis) - 1) * strides[axis] + 1;
  }

  /** Returns the counts. */
  public Shape shape() {
    return shape;
  }

  /** Returns the product of the counts. */
  public long elementCount() {
    return shape.elementCount();
  }

  /** Returns whether any count is 0. */
  public boolean isEmpty() {
    for (int axis = 0; axis < rank(); axis++) {
      if (count(axis) == 0) {
        return true;
      }
    }
    return false;
  }

  /**
   * Checks that this region lies in an array.
   *
   * @throws IllegalArgumentException if the ranks differ
   * @throws IndexOutOfBoundsException if it ends past the array on some axis
   */
  public void requireWithin(Shape array) {
    if (array.rank() != rank()) {
      throw new IllegalArgumentException(
          "region %s has %d axes, but shape %s has %d"
              .formatted(this, rank(), array, array.rank()));
    }
    for (int axis = 0; axis < rank(); axis++) {
      if (end(axis) > array.length(axis)) {
        throw new IndexOutOfBoundsException(
            "region %s ends at %d on axis %d, outside shape %s"
                .formatted(this, end(axis), axis, array));
      }
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Region region
        && Arrays.equals(start, region.start)
        && shape.equals(region.shape)
        && Arrays.equals(strides, region.strides);
  }

  @Override
  public int hashCode() {
    return (Arrays.hashCode(start) * 31 + shape.hashCode()) * 31 + Arrays.hashCode(strides);
  }

  @Override
  public String toString() {
    boolean dense = Arrays.stream(strides).allMatch(stride -> stride == 1);
    return "at "
        + Arrays.toString(start)
        + " sized "
        + shape
        + (dense ? "" : " strided " + Arrays.toString(strides));
  }

  /** A stream may hold anything, and may share its arrays. */
  private Object readResolve() {
    return new Region(start.clone(), shape, strides.clone());
  }
}
