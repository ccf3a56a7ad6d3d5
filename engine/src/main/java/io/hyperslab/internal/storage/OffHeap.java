package io.hyperslab.internal.storage;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the buffers of one open file. Mappings are the page cache's, and do not count. */
final class OffHeap {
  private static final int CACHE_LINE_BYTES = 64;

  private final AtomicLong heldBytes = new AtomicLong();
  private final AtomicLong peakBytes = new AtomicLong();

  long heldBytes() {
    return heldBytes.get();
  }

  long peakBytes() {
    return peakBytes.get();
  }

  /** Returns an arena that counts what it allocates from another, and closes that one. */
  Arena counting(Arena arena) {
    return new Arena() {
      private long ownBytes;

      @Override
      public MemorySegment allocate(long bytes, long alignment) {
        MemorySegment memory = arena.allocate(bytes, Math.max(alignment, CACHE_LINE_BYTES));
        ownBytes += bytes;
        peakBytes.accumulateAndGet(heldBytes.addAndGet(bytes), Math::max);
        return memory;
      }

      @Override
      public MemorySegment.Scope scope() {
        return arena.scope();
      }

      @Override
      public void close() {
        arena.close();
        heldBytes.addAndGet(-ownBytes);
      }
    };
  }
}
