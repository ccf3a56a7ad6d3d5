package io.hyperslab.internal.arrays.span;

/** Some elements of an array, numbered in row-major order. Immutable. */
public sealed interface ElementSet permits RegularSet, BlockTree {
  /** Returns the number of the array's axes. */
  int rank();

  /**
   * Returns the number of elements, of a subset that is limited.
   *
   * @throws ArithmeticException if there are 2^63 or more
   */
  long count();

  /** Returns the least index on an axis. */
  long start(int axis);

  /** Returns the greatest index on a limited axis, plus one. */
  long end(int axis);

  /** Returns the number of the element at an index, or -1 if it is not one of these. */
  long numberOf(long[] index);

  /** Sets an index to that of the element with a number. */
  void locate(long number, long[] index);

  /** Returns the axis along which the subset goes on for ever, or -1. */
  default int unlimitedAxis() {
    return -1;
  }
}
