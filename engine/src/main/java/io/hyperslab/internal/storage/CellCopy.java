package io.hyperslab.internal.storage;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Copies cells from side to side, through a row of words. Each thread has one.
 *
 * <p>A history file is written before the JIT has compiled accesses to segments, so the loops touch
 * only arrays and byte buffers. A source that is dense enough is first copied whole into an array,
 * which leaves one loop for the JIT to hurry with: the one that stores.
 */
final class CellCopy {
  private static final int STEP = 2048;
  private static final int MOST_SPAN_BYTES = 1 << 20;

  /** Copying this many bytes in bulk takes about as long as fetching one cell. */
  private static final int SPAN_BYTES_PER_CELL = 64;

  private static final int REACH_BYTES = Integer.MAX_VALUE - 8;
  private static final int[] IN_ORDER = new int[STEP];
  private static final ThreadLocal<CellCopy> OF_THREAD =
      new ThreadLocal<>() {
        @Override
        protected CellCopy initialValue() {
          return new CellCopy();
        }
      };

  static {
    for (int i = 0; i < STEP; i++) {
      IN_ORDER[i] = i;
    }
  }

  private final int[] ints = new int[STEP];
  private final long[] longs = new long[STEP];
  private int[] spanInts = {};
  private long[] spanLongs = {};

  private CellCopy() {}

  /** Copies cells, and reverses their units if the byte orders differ. */
  static void copy(CellSide source, CellSide target, int count, int cellBytes, int unitBytes) {
    boolean isWord = cellBytes == unitBytes && cellBytes >= Integer.BYTES;
    if (!isWord || !OF_THREAD.get().copyWords(source, target, count, cellBytes)) {
      copySingly(source, target, count, cellBytes, unitBytes);
    }
  }

  private static void copySingly(
      CellSide source, CellSide target, int count, int cellBytes, int unitBytes) {
    int reversed = source.order().equals(target.order()) ? 0 : unitBytes - 1;
    MemorySegment from = source.segment();
    MemorySegment to = target.segment();
    for (int cell = 0; cell < count; cell++) {
      long read = source.offsetOf(cell);
      long written = target.offsetOf(cell);
      if (reversed == 0) {
        MemorySegment.copy(from, read, to, written, cellBytes);
        continue;
      }
      for (int i = 0; i < cellBytes; i++) {
        to.set(
            ValueLayout.JAVA_BYTE,
            written + i,
            from.get(ValueLayout.JAVA_BYTE, read + (i ^ reversed)));
      }
    }
  }

  private boolean copyWords(CellSide source, CellSide target, int count, int width) {
    Object to = view(target, width);
    long spanStart = to == null ? -1 : copySpan(source, count, width);
    Object from = to == null || spanStart >= 0 ? null : view(source, width);
    if (spanStart < 0 && from == null) {
      return false;
    }
    for (int done = 0; done < count; done += STEP) {
      int cells = Math.min(STEP, count - done);
      if (from == null) {
        pick(source, spanStart, done, cells, width);
      } else {
        move(true, source, from, done, cells, width);
      }
      move(false, target, requireNonNull(to), done, cells, width);
    }
    return true;
  }

  /**
   * Copies all that lies around a source's cells, if that is little. Returns where it starts, or
   * -1.
   */
  private long copySpan(CellSide source, int count, int width) {
    // Places in a file ascend; those in memory may lie anywhere in it.
    boolean ascends = source.places() == null || source.scale() == 1;
    long start = ascends ? source.offsetOf(0) : source.baseBytes();
    long bytes =
        (ascends ? source.offsetOf(count - 1) + width : source.segment().byteSize()) - start;
    if (source.scale() == 0
        || bytes > Math.min(MOST_SPAN_BYTES, (long) count * SPAN_BYTES_PER_CELL)
        || !source.isEven()) {
      return -1;
    }
    int words = (int) (bytes / width);
    if (width == Integer.BYTES) {
      spanInts = spanInts.length < words ? new int[2 * words] : spanInts;
      MemorySegment.copy(
          source.segment(),
          JAVA_INT_UNALIGNED.withOrder(source.order()),
          start,
          spanInts,
          0,
          words);
    } else {
      spanLongs = spanLongs.length < words ? new long[2 * words] : spanLongs;
      MemorySegment.copy(
          source.segment(),
          JAVA_LONG_UNALIGNED.withOrder(source.order()),
          start,
          spanLongs,
          0,
          words);
    }
    return start;
  }

  private void pick(CellSide source, long spanStart, int done, int cells, int width) {
    int[] places = source.places();
    int[] index = places == null ? IN_ORDER : places;
    int at = places == null ? 0 : source.first() + done;
    int shift = places == null ? done : (int) (source.baseBytes() - spanStart);
    int down = places != null && source.scale() == 1 ? Integer.numberOfTrailingZeros(width) : 0;
    if (width == Integer.BYTES) {
      CellLoops.pick(spanInts, shift, down, index, at, ints, cells);
    } else {
      CellLoops.pick(spanLongs, shift, down, index, at, longs, cells);
    }
  }

  /** Returns the array or the buffer through which the loops can reach every cell, if any. */
  private static @Nullable Object view(CellSide side, int width) {
    MemorySegment segment = side.segment();
    Object array = segment.heapBase().orElse(null);
    if (segment.isNative() || array instanceof byte[]) {
      long start = Math.max(0, side.baseBytes());
      long length = Math.min(segment.byteSize() - start, REACH_BYTES);
      boolean reaches = side.scale() <= 1 || length < REACH_BYTES;
      return reaches ? segment.asSlice(start, length).asByteBuffer().order(side.order()) : null;
    }
    boolean fits =
        width == Integer.BYTES
            ? array instanceof float[] || array instanceof int[]
            : array instanceof double[] || array instanceof long[];
    boolean aligned = (segment.address() + side.baseBytes()) % width == 0;
    return fits && aligned && side.scale() == width && side.order().equals(ByteOrder.nativeOrder())
        ? array
        : null;
  }

  private void move(boolean loading, CellSide side, Object view, int done, int cells, int width) {
    int[] places = side.places();
    int[] index = places == null ? IN_ORDER : places;
    int at = places == null ? 0 : side.first() + done;
    int passed = places == null ? done : 0;
    if (view instanceof ByteBuffer buffer) {
      int scale = side.scale();
      int shift = (int) Math.min(0, side.baseBytes()) + passed * scale;
      if (loading && width == Integer.BYTES) {
        CellLoops.load(buffer, shift, scale, index, at, ints, cells);
      } else if (loading) {
        CellLoops.load(buffer, shift, scale, index, at, longs, cells);
      } else if (width == Integer.BYTES) {
        CellLoops.store(buffer, shift, scale, index, at, ints, cells);
      } else {
        CellLoops.store(buffer, shift, scale, index, at, longs, cells);
      }
      return;
    }
    int shift = (int) ((side.segment().address() + side.baseBytes()) / width) + passed;
    if (loading) {
      load(view, shift, index, at, cells);
    } else {
      store(view, shift, index, at, cells);
    }
  }

  private void load(Object array, int shift, int[] index, int at, int cells) {
    if (array instanceof float[] floats) {
      CellLoops.load(floats, shift, index, at, ints, cells);
    } else if (array instanceof double[] doubles) {
      CellLoops.load(doubles, shift, index, at, longs, cells);
    } else if (array instanceof int[] words) {
      CellLoops.pick(words, shift, 0, index, at, ints, cells);
    } else {
      CellLoops.pick((long[]) array, shift, 0, index, at, longs, cells);
    }
  }

  private void store(Object array, int shift, int[] index, int at, int cells) {
    if (array instanceof float[] floats) {
      CellLoops.store(floats, shift, index, at, ints, cells);
    } else if (array instanceof double[] doubles) {
      CellLoops.store(doubles, shift, index, at, longs, cells);
    } else if (array instanceof int[] words) {
      CellLoops.store(words, shift, index, at, ints, cells);
    } else {
      CellLoops.store((long[]) array, shift, index, at, longs, cells);
    }
  }
}
