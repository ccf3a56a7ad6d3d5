package io.hyperslab.internal.arrays.request;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Buffers for copied and staged requests, released together. For one thread at a time. */
public final class Staging {
  /** Smaller buffers go on the heap, because closing a shared arena stops every thread. */
  private static final long HEAP_LIMIT_BYTES = 1 << 20;

  /** Counts the off-heap bytes of all of a file's batches. */
  public static final class Meter {
    private final AtomicLong heldBytes = new AtomicLong();
    private final AtomicLong peakBytes = new AtomicLong();

    public long heldBytes() {
      return heldBytes.get();
    }

    public long peakBytes() {
      return peakBytes.get();
    }
  }

  private final Meter meter;
  private @Nullable Arena arena;
  private long heapBytes;
  private long offHeapBytes;

  public Staging(Meter meter) {
    this.meter = meter;
  }

  /** Returns a buffer that is valid until {@link #release}. */
  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: close() ends it.
  public MemorySegment allocate(long sizeBytes) {
    if (sizeBytes <= HEAP_LIMIT_BYTES - heapBytes) {
      heapBytes += sizeBytes;
      return MemorySegment.ofArray(new byte[(int) sizeBytes]);
    }
    if (arena == null) {
      arena = Arena.ofShared();
    }
    MemorySegment buffer = arena.allocate(sizeBytes, Long.BYTES);
    offHeapBytes += sizeBytes;
    meter.peakBytes.accumulateAndGet(meter.heldBytes.addAndGet(sizeBytes), Math::max);
    return buffer;
  }

  public void release() {
    if (arena != null) {
      arena.close();
      arena = null;
      meter.heldBytes.addAndGet(-offHeapBytes);
    }
    heapBytes = 0;
    offHeapBytes = 0;
  }

  /** Returns the size of all buffers. */
  long sizeBytes() {
    return heapBytes + offHeapBytes;
  }
}
