package io.hyperslab.internal.ranks.collective;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;

/** Every built-in operator on every primitive, one element at a time. */
final class Scalars {
  private Scalars() {}

  /** Combines the first elements of the right segment into the left. */
  static void combine(
      Arithmetic operator, Primitive type, MemorySegment left, MemorySegment right, int count) {
    if (operator.isLocation()) {
      locate(operator == Arithmetic.MIN_LOCATION, type, left, right, count);
    } else if (isReal(type)) {
      for (int i = 0; i < count; i++) {
        setReal(type, left, i, reals(operator, real(type, left, i), real(type, right, i)));
      }
    } else {
      for (int i = 0; i < count; i++) {
        long value = integers(operator, type, integer(type, left, i), integer(type, right, i));
        setInteger(type, left, i, value);
      }
    }
  }

  private static void locate(
      boolean least, Primitive type, MemorySegment left, MemorySegment right, int count) {
    long bytes = type.sizeBytes();
    for (int i = 0; i < count; i += 2) {
      int order = compare(type, right, left, i);
      boolean better = least ? order < 0 : order > 0;
      if (order != 0 && isReal(type)) {
        // As in MIN and MAX, NaN wins.
        better =
            Double.isNaN(real(type, right, i)) || (better && !Double.isNaN(real(type, left, i)));
      }
      if (better || (order == 0 && compare(type, right, left, i + 1) < 0)) {
        MemorySegment.copy(right, i * bytes, left, i * bytes, 2 * bytes);
      }
    }
  }

  private static int compare(Primitive type, MemorySegment a, MemorySegment b, int index) {
    return isReal(type)
        ? Double.compare(real(type, a, index), real(type, b, index))
        : compare(type, integer(type, a, index), integer(type, b, index));
  }

  private static int compare(Primitive type, long a, long b) {
    return type == Primitive.UINT64 ? Long.compareUnsigned(a, b) : Long.compare(a, b);
  }

  // A double holds over twice the digits of a float, so rounding twice changes no sum or product.
  private static double reals(Arithmetic operator, double a, double b) {
    return switch (operator) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      default -> throw new IllegalArgumentException(operator + " cannot combine reals");
    };
  }

  private static long integers(Arithmetic operator, Primitive type, long a, long b) {
    return switch (operator) {
      case SUM -> a + b;
      case PRODUCT -> a * b;
      case MIN -> compare(type, a, b) <= 0 ? a : b;
      case MAX -> compare(type, a, b) >= 0 ? a : b;
      case BIT_AND -> a & b;
      case BIT_OR -> a | b;
      case BIT_XOR -> a ^ b;
      case LOGICAL_AND -> a != 0 && b != 0 ? 1 : 0;
      case LOGICAL_OR -> a != 0 || b != 0 ? 1 : 0;
      case LOGICAL_XOR -> (a != 0) != (b != 0) ? 1 : 0;
      default -> throw new IllegalArgumentException(operator + " cannot combine integers");
    };
  }

  private static boolean isReal(Primitive type) {
    return type == Primitive.FLOAT64 || type == Primitive.FLOAT32 || type == Primitive.FLOAT16;
  }

  private static double real(Primitive type, MemorySegment memory, int index) {
    return switch (type) {
      case FLOAT16 -> Float.float16ToFloat(memory.getAtIndex(JAVA_SHORT_UNALIGNED, index));
      case FLOAT32 -> memory.getAtIndex(JAVA_FLOAT_UNALIGNED, index);
      default -> memory.getAtIndex(JAVA_DOUBLE_UNALIGNED, index);
    };
  }

  private static void setReal(Primitive type, MemorySegment memory, int index, double value) {
    switch (type) {
      case FLOAT16 ->
          memory.setAtIndex(JAVA_SHORT_UNALIGNED, index, Float.floatToFloat16((float) value));
      case FLOAT32 -> memory.setAtIndex(JAVA_FLOAT_UNALIGNED, index, (float) value);
      default -> memory.setAtIndex(JAVA_DOUBLE_UNALIGNED, index, value);
    }
  }

  private static long integer(Primitive type, MemorySegment memory, int index) {
    return switch (type) {
      case INT8 -> memory.get(JAVA_BYTE, index);
      case UINT8, BYTE -> Byte.toUnsignedLong(memory.get(JAVA_BYTE, index));
      case INT16 -> memory.getAtIndex(JAVA_SHORT_UNALIGNED, index);
      case UINT16 -> Short.toUnsignedLong(memory.getAtIndex(JAVA_SHORT_UNALIGNED, index));
      case INT32 -> memory.getAtIndex(JAVA_INT_UNALIGNED, index);
      case UINT32 -> Integer.toUnsignedLong(memory.getAtIndex(JAVA_INT_UNALIGNED, index));
      default -> memory.getAtIndex(JAVA_LONG_UNALIGNED, index);
    };
  }

  private static void setInteger(Primitive type, MemorySegment memory, int index, long value) {
    switch (type) {
      case INT8, UINT8, BYTE -> memory.set(JAVA_BYTE, index, (byte) value);
      case INT16, UINT16 -> memory.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) value);
      case INT32, UINT32 -> memory.setAtIndex(JAVA_INT_UNALIGNED, index, (int) value);
      default -> memory.setAtIndex(JAVA_LONG_UNALIGNED, index, value);
    }
  }
}
