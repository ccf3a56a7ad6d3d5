package io.hyperslab.internal.arrays.convert;

import io.hyperslab.RangeException;
import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;

/**
 * Converts numbers between two primitives as netCDF does: precision may be lost and fractions are
 * dropped, but a value outside the target's range is an error.
 */
public final class Conversion {
  private static final double TWO_TO_63 = 0x1p63;
  private static final double FLOAT16_MAX = 65504;

  private final Primitive from;
  private final Primitive to;
  private final String subject;
  private final long least;
  private final long greatest;

  /** Prepares to convert the values of {@code subject}, which messages name. */
  public Conversion(Primitive from, Primitive to, String subject) {
    if (from != to && (from == Primitive.CHAR || to == Primitive.CHAR)) {
      throw new IllegalArgumentException(
          subject
              + ": "
              + from
              + " cannot be converted to "
              + to
              + "; text is not a number, and has calls of its own for strings");
    }
    this.from = from;
    this.to = to;
    this.subject = subject;
    int unusedBits = Long.SIZE - Byte.SIZE * (int) to.sizeBytes();
    boolean signed =
        switch (to) {
          case INT8, INT16, INT32, INT64 -> true;
          default -> false;
        };
    least = signed ? Long.MIN_VALUE >> unusedBits : 0;
    greatest = signed || unusedBits == 0 ? Long.MAX_VALUE >> unusedBits : -1L >>> unusedBits;
  }

  /** Converts {@code count} elements, the first of which messages call {@code firstIndex}. */
  public void apply(MemorySegment source, MemorySegment target, long count, long firstIndex)
      throws RangeException {
    long converted;
    if (Elements.isFloating(to)) {
      converted = toFloating(source, target, count);
    } else if (Elements.isFloating(from)) {
      converted = floatingToInteger(source, target, count);
    } else {
      converted = integerToInteger(source, target, count);
    }
    if (converted < count) {
      throw new RangeException(
          "%s: element %s is %s, which does not fit %s"
              .formatted(
                  subject, firstIndex + converted, Elements.format(from, source, converted), to));
    }
  }

  private long toFloating(MemorySegment source, MemorySegment target, long count) {
    double limit =
        switch (to) {
          case FLOAT16 -> FLOAT16_MAX;
          case FLOAT32 -> Float.MAX_VALUE;
          default -> Double.MAX_VALUE;
        };
    for (long i = 0; i < count; i++) {
      double value = Elements.getDouble(from, source, i);
      if (Math.abs(value) > limit && !Double.isInfinite(value)) {
        return i;
      }
      Elements.setDouble(to, target, i, value);
    }
    return count;
  }

  private long floatingToInteger(MemorySegment source, MemorySegment target, long count) {
    double end = to == Primitive.UINT64 ? 2 * TWO_TO_63 : (double) greatest + 1;
    for (long i = 0; i < count; i++) {
      double value = Elements.getDouble(from, source, i);
      double whole = value < 0 ? Math.ceil(value) : Math.floor(value);
      if (!(whole >= (double) least && whole < end)) {
        return i;
      }
      long bits = whole < TWO_TO_63 ? (long) whole : (long) (whole - TWO_TO_63) | Long.MIN_VALUE;
      Elements.setLong(to, target, i, bits);
    }
    return count;
  }

  private long integerToInteger(MemorySegment source, MemorySegment target, long count) {
    for (long i = 0; i < count; i++) {
      long value = Elements.getLong(from, source, i);
      boolean huge = from == Primitive.UINT64 && value < 0;
      if (huge ? to != Primitive.UINT64 : value < least || value > greatest) {
        return i;
      }
      Elements.setLong(to, target, i, value);
    }
    return count;
  }
}
