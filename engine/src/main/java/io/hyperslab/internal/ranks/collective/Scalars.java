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
    long bytes = count * type.sizeBytes();
    if (operator.isLocation()) {
      locate(operator == Arithmetic.MIN_LOCATION, type, type, left, right, bytes);
    } else if (isReal(type)) {
      for (long at = 0; at < bytes; at += type.sizeBytes()) {
        setReal(type, left, at, reals(operator, real(type, left, at), real(type, right, at)));
      }
    } else {
      for (long at = 0; at < bytes; at += type.sizeBytes()) {
        long value = integers(operator, type, integer(type, left, at), integer(type, right, at));
        setInteger(type, left, at, value);
      }
    }
  }

  /** Keeps the better of each two packed pairs in the left segment. */
  static void locate(
      boolean least,
      Primitive value,
      Primitive location,
      MemorySegment left,
      MemorySegment right,
      long bytes) {
    long pairBytes = value.sizeBytes() + location.sizeBytes();
    for (long at = 0; at < bytes; at += pairBytes) {
      int order = compare(value, right, left, at);
      boolean better = least ? order < 0 : order > 0;
      if (order != 0 && isReal(value)) {
        // As in MIN and MAX, NaN wins.
        better =
            Double.isNaN(real(value, right, at))
                || (better && !Double.isNaN(real(value, left, at)));
      }
      if (better || (order == 0 && compare(location, right, left, at + value.sizeBytes()) < 0)) {
        MemorySegment.copy(right, at, left, at, pairBytes);
      }
    }
  }

  private static int compare(Primitive type, MemorySegment a, MemorySegment b, long at) {
    return isReal(type)
        ? Double.compare(real(type, a, at), real(type, b, at))
        : compare(type, integer(type, a, at), integer(type, b, at));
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

  private static double real(Primitive type, MemorySegment memory, long at) {
    return switch (type) {
      case FLOAT16 -> Float.float16ToFloat(memory.get(JAVA_SHORT_UNALIGNED, at));
      case FLOAT32 -> memory.get(JAVA_FLOAT_UNALIGNED, at);
      default -> memory.get(JAVA_DOUBLE_UNALIGNED, at);
    };
  }

  private static void setReal(Primitive type, MemorySegment memory, long at, double value) {
    switch (type) {
      case FLOAT16 -> memory.set(JAVA_SHORT_UNALIGNED, at, Float.floatToFloat16((float) value));
      case FLOAT32 -> memory.set(JAVA_FLOAT_UNALIGNED, at, (float) value);
      default -> memory.set(JAVA_DOUBLE_UNALIGNED, at, value);
    }
  }

  private static long integer(Primitive type, MemorySegment memory, long at) {
    return switch (type) {
      case INT8 -> memory.get(JAVA_BYTE, at);
      case UINT8, BYTE -> Byte.toUnsignedLong(memory.get(JAVA_BYTE, at));
      case INT16 -> memory.get(JAVA_SHORT_UNALIGNED, at);
      case UINT16 -> Short.toUnsignedLong(memory.get(JAVA_SHORT_UNALIGNED, at));
      case INT32 -> memory.get(JAVA_INT_UNALIGNED, at);
      case UINT32 -> Integer.toUnsignedLong(memory.get(JAVA_INT_UNALIGNED, at));
      default -> memory.get(JAVA_LONG_UNALIGNED, at);
    };
  }

  private static void setInteger(Primitive type, MemorySegment memory, long at, long value) {
    switch (type) {
      case INT8, UINT8, BYTE -> memory.set(JAVA_BYTE, at, (byte) value);
      case INT16, UINT16 -> memory.set(JAVA_SHORT_UNALIGNED, at, (short) value);
      case INT32, UINT32 -> memory.set(JAVA_INT_UNALIGNED, at, (int) value);
      default -> memory.set(JAVA_LONG_UNALIGNED, at, value);
    }
  }
}
