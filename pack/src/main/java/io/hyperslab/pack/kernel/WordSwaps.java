package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Swaps rows from off-heap memory to off-heap memory in one pass, a word at a time, as fast as
 * memory delivers them. This is how netCDF classic data reaches a file mapping, where vectors must
 * not go.
 *
 * <p>A checkpoint is over before a generated kernel would pay. These loops use byte buffers because
 * the JIT compiles those several times sooner than accesses to segments.
 */
final class WordSwaps implements Kernel {
  static final String NAME = "word swaps";

  private final Pattern rows;

  /** The rows go from the memory side to the packed side, and are at least a word long. */
  WordSwaps(Pattern rows) {
    this.rows = rows;
  }

  static boolean suits(KernelKey job) {
    return job.pattern.swapBytes > 1 && job.offHeap;
  }

  @Override
  public void copy(
      MemorySegment source,
      long read,
      MemorySegment target,
      long written,
      int count,
      int[] places,
      int first) {
    long readStride = rows.memoryStrideBytes;
    long writeStride = rows.packedStrideBytes;
    long widestStride = Math.max(1, Math.max(Math.abs(readStride), Math.abs(writeStride)));
    int batch = (int) ((Views.REACH_BYTES - rows.length(0)) / widestStride) + 1;
    Views views = Views.ofThisThread();
    for (int done = 0; done < count; done += batch) {
      int items = Math.min(batch, count - done);
      long from = read + done * readStride;
      long to = written + done * writeStride;
      Views.View in = views.at(source, from + Math.min(0, (items - 1) * readStride));
      Views.View out = views.at(target, to + Math.min(0, (items - 1) * writeStride));
      swapRows(in.readOnly(), from - in.startBytes(), out.buffer(), to - out.startBytes(), items);
    }
  }

  private void swapRows(ByteBuffer source, long read, ByteBuffer target, long written, int count) {
    // The last word of a row may overlap the one before it.
    int last = (int) rows.length(0) - Long.BYTES;
    for (int i = 0; i < count; i++) {
      int from = (int) (read + i * rows.memoryStrideBytes);
      int to = (int) (written + i * rows.packedStrideBytes);
      switch (rows.swapBytes) {
        case Short.BYTES -> swapShorts(source, from, target, to, last);
        case Integer.BYTES -> swapInts(source, from, target, to, last);
        default -> swapLongs(source, from, target, to, last);
      }
    }
  }

  private static void swapShorts(
      ByteBuffer source, int read, ByteBuffer target, int written, int last) {
    for (int i = 0; i < last; i += Long.BYTES) {
      target.putLong(written + i, Swaps.shorts(source.getLong(read + i)));
    }
    target.putLong(written + last, Swaps.shorts(source.getLong(read + last)));
  }

  private static void swapInts(
      ByteBuffer source, int read, ByteBuffer target, int written, int last) {
    for (int i = 0; i < last; i += Long.BYTES) {
      target.putLong(written + i, Swaps.ints(source.getLong(read + i)));
    }
    target.putLong(written + last, Swaps.ints(source.getLong(read + last)));
  }

  private static void swapLongs(
      ByteBuffer source, int read, ByteBuffer target, int written, int last) {
    for (int i = 0; i < last; i += Long.BYTES) {
      target.putLong(written + i, Long.reverseBytes(source.getLong(read + i)));
    }
    target.putLong(written + last, Long.reverseBytes(source.getLong(read + last)));
  }
}
