package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A thread's latest byte buffer views of off-heap segments, so that repeated copies allocate
 * nothing. They are held weakly, and keep no caller's memory alive.
 */
final class Views {
  /**
   * A view holds at least this many bytes from the offset it was asked for, if the segment does.
   */
  static final int REACH_BYTES = 1 << 29;

  private static final ThreadLocal<Views> OF_THREAD =
      new ThreadLocal<>() {
        @Override
        protected Views initialValue() {
          return new Views();
        }
      };

  private final @Nullable WeakReference<?>[] recent = new WeakReference<?>[4];
  private int next;

  /**
   * Buffers in native order, whose byte 0 is the segment's byte {@code startBytes}. A source is
   * always read through {@code readOnly}, so code compiled for writing a file also reads one.
   */
  record View(MemorySegment segment, long startBytes, ByteBuffer buffer, ByteBuffer readOnly) {}

  private Views() {}

  /** Tells whether the view at the first of some rows holds them all. */
  static boolean reach(int count, long strideBytes, long rowBytes) {
    return strideBytes >= 0
        && strideBytes < REACH_BYTES
        && count * strideBytes + rowBytes <= REACH_BYTES;
  }

  static Views ofThisThread() {
    return OF_THREAD.get();
  }

  // Equal segments can differ in size and lifetime.
  @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
  View at(MemorySegment segment, long offsetBytes) {
    long startBytes = offsetBytes & -REACH_BYTES;
    for (WeakReference<?> reference : recent) {
      if (reference != null
          && reference.get() instanceof View view
          && view.segment == segment
          && view.startBytes == startBytes) {
        return view;
      }
    }
    long sizeBytes = Math.min(segment.byteSize() - startBytes, 2L * REACH_BYTES);
    ByteBuffer buffer = segment.asSlice(startBytes, sizeBytes).asByteBuffer();
    ByteBuffer readOnly = buffer.asReadOnlyBuffer().order(ByteOrder.nativeOrder());
    View view = new View(segment, startBytes, buffer.order(ByteOrder.nativeOrder()), readOnly);
    recent[next] = new WeakReference<>(view);
    next = (next + 1) % recent.length;
    return view;
  }
}
