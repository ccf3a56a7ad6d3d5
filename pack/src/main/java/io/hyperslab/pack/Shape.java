package io.hyperslab.pack;

import java.io.Serializable;
import java.util.Arrays;

/** The lengths of an array's axes. A shape of rank 0 is a scalar. Immutable. */
public final class Shape implements Serializable {
  private static final long serialVersionUID = 1L;

  private final long[] lengths;

  private Shape(long[] lengths) {
    this.lengths = lengths;
  }

  /** Returns the shape with these lengths, none of them negative. */
  public static Shape of(long... lengths) {
    long[] copy = lengths.clone();
    for (long length : copy) {
      Checks.notNegative(length, "an axis length");
    }
    return new Shape(copy);
  }

  /** Returns the most even grid of this many ranks, largest factor first, as MPI_Dims_create. */
  public static Shape evenGrid(int ranks, int axes) {
    if (ranks < 1 || axes < 0 || (axes == 0 && ranks > 1)) {
      throw new IllegalArgumentException("no grid of %d axes has %d ranks".formatted(axes, ranks));
    }
    long[] factors = new long[axes];
    Arrays.fill(factors, 1);
    factorise(ranks, ranks, factors, 0);
    return new Shape(factors);
  }

  /** Fills the axes from {@code axis} on with descending factors, each as small as it can be. */
  private static boolean factorise(int product, int limit, long[] factors, int axis) {
    if (product == 1 || axis == factors.length) {
      return product == 1;
    }
    int least = Math.max(2, (int) Math.pow(product, 1.0 / (factors.length - axis)));
    for (long factor = least; factor <= Math.min(product, limit); factor++) {
      if (product % factor == 0
          && factorise((int) (product / factor), (int) factor, factors, axis + 1)) {
        factors[axis] = factor;
        return true;
      }
    }
    return false;
  }

  /** Returns the number of axes. */
  public int rank() {
    return lengths.length;
  }

  /** Returns the length of one axis. */
  public long length(int axis) {
    return lengths[axis];
  }

  /** Returns a copy of the lengths. */
  public long[] lengths() {
    return lengths.clone();
  }

  /**
   * Returns the product of the lengths.
   *
   * @throws IllegalArgumentException if it does not fit a {@code long}
   */
  public long elementCount() {
    for (long length : lengths) {
      if (length == 0) {
        return 0;
      }
    }
    long count = 1;
    try {
      for (long length : lengths) {
        count = Math.multiplyExact(count, length);
      }
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("shape " + this + " has over 2^63 - 1 elements", e);
    }
    return count;
  }

  /** Returns the region that covers every element. */
  public Region whole() {
    return Region.of(new long[lengths.length], lengths);
  }

  /**
   * Returns one rank's block when this shape is split over a grid of ranks, numbered with the last
   * axis fastest. Where an axis does not divide, the first blocks are one longer; blocks may be
   * empty.
   */
  public Region block(Shape grid, int rank) {
    if (grid.rank() != rank()) {
      throw new IllegalArgumentException(
          "grid %s has %d axes, but shape %s has %d".formatted(grid, grid.rank(), this, rank()));
    }
    if (rank < 0 || rank >= grid.elementCount()) {
      throw new IllegalArgumentException("grid %s has no rank %d".formatted(grid, rank));
    }
    long[] start = new long[rank()];
    long[] counts = new long[rank()];
    long rest = rank;
    for (int axis = rank() - 1; axis >= 0; axis--) {
      long parts = grid.length(axis);
      long place = rest % parts;
      rest /= parts;
      long longer = lengths[axis] % parts;
      start[axis] = place * (lengths[axis] / parts) + Math.min(place, longer);
      counts[axis] = lengths[axis] / parts + (place < longer ? 1 : 0);
    }
    return Region.of(start, counts);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Shape shape && Arrays.equals(lengths, shape.lengths);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(lengths);
  }

  @Override
  public String toString() {
    return Arrays.toString(lengths);
  }

  /** A stream may hold anything, and may share its arrays. */
  private Object readResolve() {
    return of(lengths);
  }
}
