package io.hyperslab.pack.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * The JDK's native copies, which are as fast on their first call as ever.
 *
 * <p>The JIT's first tier expands every call of {@code MemorySegment.copy} to tens of kilobytes,
 * while the ranks need its core. So cold loops share the two calls here.
 */
public final class Bulk {
  private static final ByteOrder OTHER =
      ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;
  private static final ValueLayout OTHER_SHORT = JAVA_SHORT_UNALIGNED.withOrder(OTHER);
  private static final ValueLayout OTHER_INT = JAVA_INT_UNALIGNED.withOrder(OTHER);
  private static final ValueLayout OTHER_LONG = JAVA_LONG_UNALIGNED.withOrder(OTHER);

  private Bulk() {}

  /** Copies whole elements, and reverses each if it is wider than a byte. */
  public static void copy(
      MemorySegment source,
      long read,
      MemorySegment target,
      long written,
      long length,
      int swapBytes) {
    if (swapBytes == 1) {
      MemorySegment.copy(source, read, target, written, length);
      return;
    }
    ValueLayout plain = JAVA_LONG_UNALIGNED;
    ValueLayout swapped = OTHER_LONG;
    if (swapBytes == Integer.BYTES) {
      plain = JAVA_INT_UNALIGNED;
      swapped = OTHER_INT;
    } else if (swapBytes == Short.BYTES) {
      plain = JAVA_SHORT_UNALIGNED;
      swapped = OTHER_SHORT;
    }
    long count = length >> Integer.numberOfTrailingZeros(swapBytes);
    MemorySegment.copy(source, plain, read, target, swapped, written, count);
  }
}
