package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;

/** One JDK copy for each piece: needs no preparation, so every pattern starts here. */
final class BulkKernel implements Kernel {
  private final Pattern pattern;
  private final boolean pack;

  BulkKernel(Pattern pattern, boolean pack) {
    this.pattern = pattern;
    this.pack = pack;
  }

  @Override
  public void copy(
      MemorySegment memory,
      long base,
      MemorySegment packed,
      long at,
      int count,
      int[] places,
      int first) {
    MemorySegment source = pack ? memory : packed;
    MemorySegment target = pack ? packed : memory;
    if (pattern.form == Pattern.Form.RAGGED) {
      for (int i = 2 * first; i < 2 * (first + count); i += 2) {
        long inMemory = base + places[i];
        long inPacked = at + places[i + 1];
        int length = places[i + 3] - places[i + 1];
        Bulk.copy(
            source, pack ? inMemory : inPacked, target, pack ? inPacked : inMemory, length, 1);
      }
      return;
    }
    boolean listed = pattern.form == Pattern.Form.LISTED;
    int pieces = pattern.pieceCount();
    for (int item = 0, piece = 0; item < count; ) {
      long place = listed ? places[first + item] : item * pattern.memoryStrideBytes;
      long inMemory = base + place + pattern.memoryOffset(piece);
      long inPacked = at + item * pattern.packedStrideBytes + pattern.packedOffset(piece);
      long read = pack ? inMemory : inPacked;
      long written = pack ? inPacked : inMemory;
      Bulk.copy(source, read, target, written, pattern.length(piece), 1);
      if (++piece == pieces) {
        piece = 0;
        item++;
      }
    }
  }
}
