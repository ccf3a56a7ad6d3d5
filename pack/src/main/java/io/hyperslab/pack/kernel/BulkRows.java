package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** {@link BulkKernel} for items of one piece a stride apart, which is what arrays in files are. */
final class BulkRows implements Kernel {
  private final Pattern pattern;
  private final boolean pack;

  BulkRows(Pattern pattern, boolean pack) {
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
    long place = base + pattern.memoryOffset(0);
    if (pack) {
      copyRows(
          memory, place, pattern.memoryStrideBytes, packed, at, pattern.packedStrideBytes, count);
    } else {
      copyRows(
          packed, at, pattern.packedStrideBytes, memory, place, pattern.memoryStrideBytes, count);
    }
  }

  private void copyRows(
      MemorySegment source,
      long read,
      long readStride,
      MemorySegment target,
      long written,
      long writeStride,
      int count) {
    long rowBytes = pattern.length(0);
    int swapBytes = pattern.swapBytes;
    if (readStride == rowBytes && writeStride == rowBytes) {
      Bulk.copy(source, read, target, written, count * rowBytes, swapBytes);
      return;
    }
    if (swapBytes == 1
        && source.isNative()
        && target.isNative()
        && Views.reach(count, readStride, rowBytes)
        && Views.reach(count, writeStride, rowBytes)) {
      Views views = Views.ofThisThread();
      Views.View in = views.at(source, read);
      Views.View out = views.at(target, written);
      putRows(
          in.readOnly(),
          (int) (read - in.startBytes()),
          (int) readStride,
          out.buffer(),
          (int) (written - out.startBytes()),
          (int) writeStride,
          (int) rowBytes,
          count);
      return;
    }
    for (int i = 0; i < count; i++) {
      Bulk.copy(
          source, read + i * readStride, target, written + i * writeStride, rowBytes, swapBytes);
    }
  }

  /** A segment's copy serves every kind of memory, so its compiled code must ask which it has. */
  private static void putRows(
      ByteBuffer source,
      int read,
      int readStride,
      ByteBuffer target,
      int written,
      int writeStride,
      int rowBytes,
      int count) {
    for (int i = 0; i < count; i++) {
      target.put(written + i * writeStride, source, read + i * readStride, rowBytes);
    }
  }
}
