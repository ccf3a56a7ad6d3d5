package io.hyperslab.array;

import io.hyperslab.internal.arrays.convert.Coding;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Numbers;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.stream.LongStream;

/**
 * Puts the values of one primitive on a line of longs, in their order, so that fill values and
 * limits of any type are compared with them exactly. A value's place on that line is its key.
 *
 * @param type the primitive that the bits are read as
 * @param stored the variable's own, which is signed where {@code _Unsigned} overrides it
 */
record StoredScale(Primitive type, Primitive stored) {
  long key(MemorySegment values, long index) {
    if (Elements.isFloating(type)) {
      return Coding.key(Elements.getDouble(type, values, index));
    }
    return Coding.key(type, Elements.getLong(type, values, index));
  }

  /** Returns the keys of the values that an attribute's number stands for, which may be none. */
  LongStream matching(Numbers marker, int index) {
    double value = marker.getDouble(index);
    if (Elements.isFloating(type)) {
      // A float's writer may have meant the double of the same digits.
      boolean widens = marker.primitive() == Primitive.FLOAT32 && type == Primitive.FLOAT64;
      double digits = widens ? Double.parseDouble(Float.toString((float) value)) : value;
      boolean overflows = Double.isFinite(value) && Double.isInfinite(rounded(value));
      return overflows
          ? LongStream.empty()
          : LongStream.of(Coding.key(rounded(value)), Coding.key(rounded(digits))).distinct();
    }
    if (!CodingAttributes.isFloating(marker)
        && marker.primitive().sizeBytes() == type.sizeBytes()) {
      return LongStream.of(key(marker.bits(), index));
    }
    if (!Double.isFinite(value) || value != Math.rint(value)) {
      return LongStream.empty();
    }
    BigInteger exact = exact(marker, index).toBigInteger();
    if (type != stored && exact.signum() < 0 && exact.bitLength() < bits()) {
      exact = exact.add(BigInteger.ONE.shiftLeft(bits()));
    }
    return holds(exact) ? LongStream.of(integerKey(exact)) : LongStream.empty();
  }

  /** Returns the key of the least valid value, or with {@code upper} of the greatest. */
  long limit(Numbers limit, int index, boolean upper) {
    if (limit.primitive() == stored && !Double.isNaN(limit.getDouble(index))) {
      return key(limit.bits(), index);
    }
    double value = limit.getDouble(index);
    if (Elements.isFloating(type) || !Double.isFinite(value)) {
      return nearest(value, upper);
    }
    return clamped(exact(limit, index), upper ? RoundingMode.FLOOR : RoundingMode.CEILING);
  }

  /** Returns the key that a limit would be stored as. NaN is no limit. */
  long nearest(double value, boolean upper) {
    if (Double.isNaN(value)) {
      return upper ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
    if (Elements.isFloating(type)) {
      return Coding.key(rounded(value));
    }
    return clamped(new BigDecimal(Math.clamp(value, -0x1p65, 0x1p65)), RoundingMode.HALF_EVEN);
  }

  /** Tells whether a number can be stored, once it is whole or rounded to a float. */
  boolean holds(double value) {
    if (Elements.isFloating(type)) {
      return !Double.isFinite(value) || Double.isFinite(rounded(value));
    }
    double end = Math.scalb(1.0, isSigned(type) ? bits() - 1 : bits());
    return value >= (isSigned(type) ? -end : 0) && value < end;
  }

  /** Stores a number that this {@link #holds}. */
  void set(MemorySegment values, long index, double value) {
    if (Elements.isFloating(type)) {
      Elements.setDouble(type, values, index, value);
    } else {
      long bits = value < 0x1p63 ? (long) value : (long) (value - 0x1p63) | Long.MIN_VALUE;
      Elements.setLong(type, values, index, bits);
    }
  }

  /** Stores the value of a key. */
  void setKey(MemorySegment values, long index, long key) {
    if (Elements.isFloating(type)) {
      set(values, index, Double.longBitsToDouble(key < 0 ? key ^ Long.MAX_VALUE : key));
    } else {
      Elements.setLong(type, values, index, key ^ (type == Primitive.UINT64 ? Long.MIN_VALUE : 0));
    }
  }

  static boolean isSigned(Primitive type) {
    return switch (type) {
      case INT8, INT16, INT32, INT64 -> true;
      default -> false;
    };
  }

  private double rounded(double value) {
    return switch (type) {
      case FLOAT16 -> Float.float16ToFloat(Float.floatToFloat16((float) value));
      case FLOAT32 -> (float) value;
      default -> value;
    };
  }

  private boolean holds(BigInteger value) {
    return isSigned(type)
        ? value.bitLength() < bits()
        : value.signum() >= 0 && value.bitLength() <= bits();
  }

  private int bits() {
    return Byte.SIZE * (int) type.sizeBytes();
  }

  private long clamped(BigDecimal value, RoundingMode mode) {
    return integerKey(value.setScale(0, mode).toBigInteger());
  }

  private long integerKey(BigInteger value) {
    BigInteger key =
        type == Primitive.UINT64 ? value.add(BigInteger.valueOf(Long.MIN_VALUE)) : value;
    return key.bitLength() < Long.SIZE
        ? key.longValue()
        : key.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  private static BigDecimal exact(Numbers numbers, int index) {
    return Elements.exact(numbers.primitive(), numbers.bits(), index);
  }
}
