package io.hyperslab.internal.arrays.span;

/**
 * Indices along one axis, in equal blocks at equal distances, the last of which may be cut short.
 *
 * @param stride at least the block, which is positive
 * @param count the number of indices, or {@link #UNLIMITED}
 */
public record Stripes(long start, long stride, long block, long count) {
  /** The count of indices that never end. */
  public static final long UNLIMITED = -1;

  /** Returns indices that follow each other. */
  public static Stripes run(long start, long count) {
    return new Stripes(start, 1, 1, count);
  }

  /** Returns the first so many of the same indices. */
  public Stripes limited(long limit) {
    return new Stripes(start, stride, block, limit);
  }

  /**
   * Returns the index with a number.
   *
   * @throws ArithmeticException if it passes 2^63
   */
  public long index(long number) {
    return Math.addExact(
        Math.addExact(start, Math.multiplyExact(number / block, stride)), number % block);
  }

  /** Returns the last index plus one, or 0 if there are none. */
  public long end() {
    return count == 0 ? 0 : Math.addExact(index(count - 1), 1);
  }

  /** Returns how many indices would lie below a length, if they never ended. */
  public long countBelow(long length) {
    long span = Math.max(0, length - start);
    return span / stride * block + Math.min(block, span % stride);
  }

  /** Returns the number of an index, or -1 if it is not one of these. */
  long numberOf(long index) {
    long number = countBelow(index);
    return index >= start && (index - start) % stride < block && number < count ? number : -1;
  }

  boolean isRun() {
    return stride == block || count <= block;
  }
}
