package io.hyperslab.internal.arrays.convert;

import io.hyperslab.pack.Primitive;

/**
 * What a variable's attributes say of its stored numbers, for readers that keep them in their own
 * type. Values are compared by their keys, which are longs in the values' order.
 *
 * @param type the primitive that the stored bits are read as
 * @param missing the keys of the values that stand for none
 */
@SuppressWarnings("ArrayRecordComponent")
public record Coding(
    Primitive type, double scale, double offset, long least, long greatest, long[] missing) {
  /** Returns the key of a floating-point number. */
  public static long key(double value) {
    long bits = Double.doubleToLongBits(value + 0.0); // The sum makes the two zeros one.
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }

  /** Returns the key of an integer of some type. */
  public static long key(Primitive type, long value) {
    return value ^ (type == Primitive.UINT64 ? Long.MIN_VALUE : 0);
  }

  /** Tells whether values are scaled or shifted. */
  public boolean isPacked() {
    return scale != 1 || offset != 0;
  }

  /** Tells whether a key is that of a value which is in the valid range, and not missing. */
  public boolean isValid(long key) {
    boolean valid = key >= least && key <= greatest;
    for (long marker : missing) {
      valid &= key != marker;
    }
    return valid;
  }
}
