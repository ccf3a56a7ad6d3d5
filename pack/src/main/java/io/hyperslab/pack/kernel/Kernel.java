package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;

/** Copies whole items of one pattern in one direction. */
interface Kernel {
  /**
   * Copies {@code count} items. Item i lies in memory at {@code base + i * stride}, or at {@code
   * base + places[first + i]} if the pattern is listed. If it is ragged, each item has two places,
   * which count from {@code base} and from {@code at}, and a last pair marks the packed end.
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
