package io.hyperslab.internal.storage;

import io.hyperslab.pack.Primitive;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * One side of a copy of scattered cells: cell i lies at {@code baseBytes + places[first + i] *
 * scale}, or with no places at {@code baseBytes + i * scale}.
 *
 * <p>Cells pass through a small array. The loops touch only arrays and byte buffers, which the JIT
 * compiles several times sooner than accesses to segments: a history file is written before those
 * would be.
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record CellSide(
    MemorySegment segment,
    long baseBytes,
    int @Nullable [] places,
    int first,
    int scale,
    ByteOrder order) {
  private static final int STEP = 512;
  private static final int[] IN_ORDER = new int[STEP];
  private static final int REACH_BYTES = Integer.MAX_VALUE - 8;

  static {
    for (int i = 0; i < STEP; i++) {
      IN_ORDER[i] = i;
    }
  }

  long offsetOf(int cell) {
    return baseBytes + (long) (places == null ? cell : places[first + cell]) * scale;
  }

  /** Returns the side that starts at a later cell. */
  CellSide from(int cell) {
    long base = places == null ? offsetOf(cell) : baseBytes;
    return new CellSide(segment, base, places, first + cell, scale, order);
  }

  /** Returns a file's side within an image of the file. */
  CellSide in(MemorySegment image, long originBytes) {
    return new CellSide(image, baseBytes - originBytes, places, first, scale, order);
  }

  /** Copies cells, and reverses their units if the byte orders differ. */
  void copyTo(CellSide target, int count, int cellBytes, int unitBytes) {
    Object from = cellBytes == unitBytes ? view(cellBytes) : null;
    Object to = from == null ? null : target.view(cellBytes);
    if (from == null || to == null) {
      copySingly(target, count, cellBytes, unitBytes);
      return;
    }
    long[] words = new long[Math.min(count, STEP)];
    for (int done = 0; done < count; done += STEP) {
      int cells = Math.min(STEP, count - done);
      step(true, from, done, words, cells, cellBytes);
      target.step(false, to, done, words, cells, cellBytes);
    }
  }

  private void copySingly(CellSide target, int count, int cellBytes, int unitBytes) {
    Primitive unit = widestUnit(unitBytes);
    ByteOrder other = order.equals(ByteOrder.nativeOrder()) ? target.order : order;
    for (int cell = 0; cell < count; cell++) {
      unit.over(segment, offsetOf(cell), cellBytes / unit.sizeBytes())
          .pack(target.segment, target.offsetOf(cell), other);
    }
  }

  /** Returns the integer of a size, or else the byte. */
  static Primitive widestUnit(int sizeBytes) {
    return switch (sizeBytes) {
      case 2 -> Primitive.INT16;
      case 4 -> Primitive.INT32;
      case 8 -> Primitive.INT64;
      default -> Primitive.BYTE;
    };
  }

  /** Returns the array or the buffer through which the loops can reach every cell, if any. */
  private @Nullable Object view(int cellBytes) {
    Object array = segment.heapBase().orElse(null);
    if (segment.isNative() || array instanceof byte[]) {
      long start = Math.max(0, baseBytes);
      long length = Math.min(segment.byteSize() - start, REACH_BYTES);
      boolean reaches = scale <= 1 || length < REACH_BYTES;
      return reaches ? segment.asSlice(start, length).asByteBuffer().order(order) : null;
    }
    int width =
        array instanceof float[] || array instanceof int[]
            ? Integer.BYTES
            : array instanceof double[] || array instanceof long[] ? Long.BYTES : 0;
    boolean aligned = (segment.address() + baseBytes) % cellBytes == 0;
    return width == cellBytes && scale == width && aligned && order.equals(ByteOrder.nativeOrder())
        ? array
        : null;
  }

  private void step(boolean loading, Object view, int done, long[] words, int cells, int width) {
    int[] index = places == null ? IN_ORDER : places;
    int at = places == null ? 0 : first + done;
    int passed = places == null ? done : 0;
    if (view instanceof ByteBuffer buffer) {
      int shift = (int) Math.min(0, baseBytes) + passed * scale;
      if (loading) {
        CellLoops.load(buffer, shift, scale, index, at, words, cells, width);
      } else {
        CellLoops.store(buffer, shift, scale, index, at, words, cells, width);
      }
      return;
    }
    int shift = (int) ((segment.address() + baseBytes) / width) + passed;
    if (loading) {
      CellLoops.load(view, shift, index, at, words, cells);
    } else {
      CellLoops.store(view, shift, index, at, words, cells);
    }
  }
}
