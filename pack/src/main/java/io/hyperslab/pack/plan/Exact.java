package io.hyperslab.pack.plan;

/** Arithmetic on sizes and offsets that refuses to overflow. */
public final class Exact {
  private Exact() {}

  public static long plus(long a, long b) {
    long sum = a + b;
    if (((a ^ sum) & (b ^ sum)) < 0) {
      throw overflow(a, "+", b);
    }
    return sum;
  }

  public static long minus(long a, long b) {
    long difference = a - b;
    if (((a ^ b) & (a ^ difference)) < 0) {
      throw overflow(a, "-", b);
    }
    return difference;
  }

  public static long times(long a, long b) {
    try {
      return Math.multiplyExact(a, b);
    } catch (ArithmeticException _) {
      throw overflow(a, "*", b);
    }
  }

  private static IllegalArgumentException overflow(long a, String operator, long b) {
    return new IllegalArgumentException(
        "a datatype's size or offset overflows 64 bits: %d %s %d".formatted(a, operator, b));
  }
}
