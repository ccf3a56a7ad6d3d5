package io.hyperslab.pack.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Reverses the bytes of elements that are 2, 4 or 8 bytes wide. */
public final class Swaps {
  private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;
  private static final ByteOrder OTHER =
      ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
          ? ByteOrder.LITTLE_ENDIAN
          : ByteOrder.BIG_ENDIAN;
  private static final ValueLayout SHORT = JAVA_SHORT_UNALIGNED.withOrder(OTHER);
  private static final ValueLayout INT = JAVA_INT_UNALIGNED.withOrder(OTHER);
  private static final ValueLayout LONG = JAVA_LONG_UNALIGNED.withOrder(OTHER);

  private Swaps() {}

  /**
   * Copies whole elements with the JDK's native loop, which is as fast on its first call as ever.
   */
  public static void copy(
      MemorySegment source,
      long read,
      MemorySegment target,
      long written,
      long length,
      int widthBytes) {
    switch (widthBytes) {
      case Short.BYTES ->
          MemorySegment.copy(
              source, JAVA_SHORT_UNALIGNED, read, target, SHORT, written, length >> 1);
      case Integer.BYTES ->
          MemorySegment.copy(source, JAVA_INT_UNALIGNED, read, target, INT, written, length >> 2);
      default ->
          MemorySegment.copy(source, JAVA_LONG_UNALIGNED, read, target, LONG, written, length >> 3);
    }
  }

  /** Reverses each of the four shorts in a word. */
  public static long shorts(long word) {
    return ((word & EVEN_BYTES) << 8) | ((word >>> 8) & EVEN_BYTES);
  }

  /** Reverses each of the two ints in a word. */
  public static long ints(long word) {
    return Long.rotateLeft(Long.reverseBytes(word), Integer.SIZE);
  }
}
