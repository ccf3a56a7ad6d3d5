package io.hyperslab.internal.arrays.convert;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.ByteOrder;

/** Loads and stores one element of an array in native byte order. Stores do not check range. */
public final class Elements {
  private Elements() {}

  /** Tells whether the primitive is a floating-point number. */
  public static boolean isFloating(Primitive type) {
    return type == Primitive.FLOAT16 || type == Primitive.FLOAT32 || type == Primitive.FLOAT64;
  }

  /** Widens an element; {@code UINT64} gives its bits, and a fraction is dropped. */
  public static long getLong(Primitive type, MemorySegment array, long index) {
    return switch (type) {
      case INT8 -> array.get(JAVA_BYTE, index);
      case UINT8, CHAR, BYTE -> Byte.toUnsignedLong(array.get(JAVA_BYTE, index));
      case INT16 -> array.getAtIndex(JAVA_SHORT_UNALIGNED, index);
      case UINT16 -> Short.toUnsignedLong(array.getAtIndex(JAVA_SHORT_UNALIGNED, index));
      case INT32 -> array.getAtIndex(JAVA_INT_UNALIGNED, index);
      case UINT32 -> Integer.toUnsignedLong(array.getAtIndex(JAVA_INT_UNALIGNED, index));
      case INT64, UINT64 -> array.getAtIndex(JAVA_LONG_UNALIGNED, index);
      case FLOAT16, FLOAT32, FLOAT64 -> (long) getDouble(type, array, index);
    };
  }

  /** Returns the double nearest to an element. */
  public static double getDouble(Primitive type, MemorySegment array, long index) {
    return switch (type) {
      case FLOAT16 -> Float.float16ToFloat(array.getAtIndex(JAVA_SHORT_UNALIGNED, index));
      case FLOAT32 -> array.getAtIndex(JAVA_FLOAT_UNALIGNED, index);
      case FLOAT64 -> array.getAtIndex(JAVA_DOUBLE_UNALIGNED, index);
      case UINT64 -> unsignedToDouble(getLong(type, array, index));
      default -> (double) getLong(type, array, index);
    };
  }

  /** Returns up to 64 bits of a number of any size and order, counted from its lowest. */
  public static long getBits(
      MemorySegment memory, long at, int sizeBytes, ByteOrder order, int fromBit, int count) {
    boolean bigEndian = order.equals(ByteOrder.BIG_ENDIAN);
    long value = 0;
    for (int done = 0; done < count; ) {
      int index = (fromBit + done) / 8;
      int shift = (fromBit + done) % 8;
      long octet = memory.get(JAVA_BYTE, at + (bigEndian ? sizeBytes - 1 - index : index)) & 0xff;
      value |= octet >>> shift << done;
      done += 8 - shift;
    }
    return value & (-1L >>> (Long.SIZE - count));
  }

  /** Returns a finite element's value, with no rounding. */
  public static BigDecimal exact(Primitive type, MemorySegment array, long index) {
    return isFloating(type)
        ? new BigDecimal(getDouble(type, array, index))
        : new BigDecimal(format(type, array, index));
  }

  /** Returns an element as decimal text. */
  public static String format(Primitive type, MemorySegment array, long index) {
    return switch (type) {
      case FLOAT16, FLOAT32 -> Float.toString((float) getDouble(type, array, index));
      case FLOAT64 -> Double.toString(getDouble(type, array, index));
      case UINT64 -> Long.toUnsignedString(getLong(type, array, index));
      default -> Long.toString(getLong(type, array, index));
    };
  }

  /** Stores the low bits of an integer. */
  public static void setLong(Primitive type, MemorySegment array, long index, long value) {
    switch (type) {
      case INT8, UINT8, CHAR, BYTE -> array.set(JAVA_BYTE, index, (byte) value);
      case INT16, UINT16 -> array.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) value);
      case INT32, UINT32 -> array.setAtIndex(JAVA_INT_UNALIGNED, index, (int) value);
      default -> array.setAtIndex(JAVA_LONG_UNALIGNED, index, value);
    }
  }

  /** Stores a floating-point element. */
  public static void setDouble(Primitive type, MemorySegment array, long index, double value) {
    switch (type) {
      case FLOAT16 ->
          array.setAtIndex(JAVA_SHORT_UNALIGNED, index, Float.floatToFloat16((float) value));
      case FLOAT32 -> array.setAtIndex(JAVA_FLOAT_UNALIGNED, index, (float) value);
      default -> array.setAtIndex(JAVA_DOUBLE_UNALIGNED, index, value);
    }
  }

  private static double unsignedToDouble(long bits) {
    // Keeping the lowest bit while halving makes the one rounding come out right.
    return bits >= 0 ? (double) bits : 2.0 * (double) ((bits >>> 1) | (bits & 1));
  }
}
