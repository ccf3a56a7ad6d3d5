package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;

/** Copies whole items of one pattern in one direction. */
interface Kernel {
  /**
   * Copies {@code count} items. Item i lies in memory at {@code base + places[first + i]} if the
   * pattern is listed, and else at {@code base + i * stride}.
   */
  void copy(
      MemorySegment memory,
      long base,
      MemorySegment packed,
      long at,
      int count,
      int[] places,
      int first);
}
