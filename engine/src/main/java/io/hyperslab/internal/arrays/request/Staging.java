package io.hyperslab.internal.arrays.request;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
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
  private final List<MemorySegment> buffers = new ArrayList<>(0);
  private int usedBuffers;
  private long usedOffHeapBytes;
  private long heapBytes;
  private long offHeapBytes;

  public Staging(Meter meter) {
    this.meter = meter;
  }

  /** Returns a buffer of any contents, valid until {@link #release} or {@link #rewind}. */
  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: close() ends it.
  public MemorySegment allocate(long sizeBytes) {
    if (fitsHeap(sizeBytes)) {
      heapBytes += sizeBytes;
      return MemorySegment.ofArray(new byte[(int) sizeBytes]);
    }
    usedOffHeapBytes += sizeBytes;
    if (isKept(sizeBytes)) {
      return buffers.get(usedBuffers++);
    }
    if (usedBuffers == 0) {
      freeBuffers();
    }
    if (arena == null) {
      arena = Arena.ofShared();
    }
    MemorySegment buffer = arena.allocate(sizeBytes, Long.BYTES);
    buffers.add(usedBuffers++, buffer);
    offHeapBytes += sizeBytes;
    meter.peakBytes.accumulateAndGet(meter.heldBytes.addAndGet(sizeBytes), Math::max);
    return buffer;
  }

  /** Tells whether a buffer of this size would take new memory off the heap. */
  public boolean lacks(long sizeBytes) {
    return !fitsHeap(sizeBytes) && !isKept(sizeBytes);
  }

  private boolean fitsHeap(long sizeBytes) {
    return sizeBytes <= HEAP_LIMIT_BYTES - heapBytes;
  }

  private boolean isKept(long sizeBytes) {
    return usedBuffers < buffers.size() && buffers.get(usedBuffers).byteSize() == sizeBytes;
  }

  /** Tells whether any buffers off the heap are held. */
  public boolean hasBuffers() {
    return !buffers.isEmpty();
  }

  public void release() {
    freeBuffers();
    rewind();
  }

  /** Ends the use of the buffers, but keeps them for the same allocations if all were in use. */
  public void rewind() {
    if (usedBuffers < buffers.size()) {
      freeBuffers();
    }
    usedBuffers = 0;
    usedOffHeapBytes = 0;
    heapBytes = 0;
  }

  private void freeBuffers() {
    if (arena != null) {
      arena.close();
      arena = null;
      meter.heldBytes.addAndGet(-offHeapBytes);
      buffers.clear();
      offHeapBytes = 0;
    }
  }

  /** Returns the size of the buffers in use. */
  public long sizeBytes() {
    return heapBytes + usedOffHeapBytes;
  }
}
