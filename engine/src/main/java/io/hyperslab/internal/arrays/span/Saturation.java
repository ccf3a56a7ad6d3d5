package io.hyperslab.internal.arrays.span;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;

/**
 * Converts numbers as HDF5 does between a source and its virtual dataset: one that does not fit
 * becomes the nearest integer that does, or an infinity.
 */
public final class Saturation {
  private Saturation() {}

  /**
   * Returns the converted numbers.
   *
   * @throws RangeException if NaN is to become an integer, which HDF5 leaves to the processor
   */
  public static MemorySegment convert(
      Primitive from, MemorySegment source, Primitive to, String subject) throws RangeException {
    long count = source.byteSize() / from.sizeBytes();
    var target = MemorySegment.ofArray(new byte[Math.toIntExact(count * to.sizeBytes())]);
    if (Elements.isFloating(to)) {
      for (long i = 0; i < count; i++) {
        Elements.setDouble(to, target, i, Elements.getDouble(from, source, i));
      }
      return target;
    }
    int unusedBits = Long.SIZE - Byte.SIZE * (int) to.sizeBytes();
    boolean signed =
        switch (to) {
          case INT8, INT16, INT32, INT64 -> true;
          default -> false;
        };
    long least = signed ? Long.MIN_VALUE >> unusedBits : 0;
    long greatest = signed || unusedBits == 0 ? Long.MAX_VALUE >> unusedBits : -1L >>> unusedBits;
    boolean floating = Elements.isFloating(from);
    for (long i = 0; i < count; i++) {
      long value;
      boolean huge;
      if (floating) {
        double real = Elements.getDouble(from, source, i);
        if (Double.isNaN(real)) {
          throw new RangeException(subject + " holds NaN, which does not fit " + to);
        }
        huge = real >= 0x1p63;
        value = huge ? (long) (real - 0x1p63) | Long.MIN_VALUE : (long) real;
      } else {
        value = Elements.getLong(from, source, i);
        huge = from == Primitive.UINT64 && value < 0;
      }
      long fitting =
          huge ? (to == Primitive.UINT64 ? value : greatest) : Math.clamp(value, least, greatest);
      Elements.setLong(to, target, i, fitting);
    }
    return target;
  }
}
