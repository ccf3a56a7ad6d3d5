package io.hyperslab.internal.storage;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.pack.RunVisitor;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * A bounded part of some cuts: their bytes in file order, and where these lie in a window.
 *
 * <pre>
 * header  series count, data bytes, 1 if no packet follows, unused   (32-bit little-endian each)
 * series  offset in the window, run length, run count, stride        (repeated)
 * data    the runs' bytes, one after another, from the next cache line
 * </pre>
 */
final class AggregatorPacket implements RunVisitor {
  private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT.withOrder(LITTLE_ENDIAN);
  private static final int ENTRY_BYTES = 16;
  private static final int CACHE_LINE_BYTES = 64;

  private final MemorySegment memory;
  private final int maxSeries;
  private final int maxDataBytes;

  /** What this rank described last. */
  private final List<Cut> contents = new ArrayList<>();

  private List<Cut> cuts = List.of();
  private long windowStartBytes;
  private int cutIndex;
  private long cutDoneBytes;

  private int seriesCount;
  private int dataBytes;
  private long shiftBytes;
  private boolean full;

  // The last series, which is still open.
  private int runOffset;
  private int runBytes;
  private int runCount;
  private int strideBytes;

  AggregatorPacket(Arena arena, int maxDataBytes) {
    this.maxDataBytes = maxDataBytes;
    this.maxSeries = Math.max(4, maxDataBytes / (4 * ENTRY_BYTES));
    this.memory = arena.allocate(dataOffset(maxSeries) + maxDataBytes, CACHE_LINE_BYTES);
  }

  /** Sets the cuts that {@link #describeNext} works through. */
  void begin(List<Cut> windowCuts, long windowOffsetBytes) {
    cuts = windowCuts;
    windowStartBytes = windowOffsetBytes;
    cutIndex = 0;
    cutDoneBytes = 0;
  }

  /** Fills the header and the series with as much of the cuts as fits. */
  void describeNext() {
    contents.clear();
    seriesCount = 0;
    dataBytes = 0;
    runCount = 0;
    full = false;
    while (cutIndex < cuts.size() && !full && dataBytes < maxDataBytes) {
      Cut cut = cuts.get(cutIndex);
      Piece piece = cut.piece();
      long fromByte = cut.fromByte() + cutDoneBytes;
      long wantedBytes = Math.min(cut.sizeBytes() - cutDoneBytes, maxDataBytes - dataBytes);
      int before = dataBytes;
      if (piece.isRun()) {
        shiftBytes = -windowStartBytes;
        visit(cut.startBytes() + cutDoneBytes, wantedBytes);
      } else {
        shiftBytes = piece.transfer().offsetBytes() - windowStartBytes;
        piece.transfer().layout().forEachRun(1, fromByte, wantedBytes, this);
      }
      contents.add(new Cut(piece, fromByte, dataBytes - before, 0));
      cutDoneBytes += dataBytes - before;
      if (cutDoneBytes == cut.sizeBytes()) {
        cutIndex++;
        cutDoneBytes = 0;
      }
    }
    closeSeries();
    putEntry(0, seriesCount, dataBytes, cutIndex == cuts.size() ? 1 : 0, 0);
  }

  @Override
  public void visit(long offsetBytes, long lengthBytes) {
    int at = (int) (offsetBytes + shiftBytes);
    if (full) {
      return;
    }
    if (runCount == 1 && at == runOffset + runBytes) {
      runBytes += (int) lengthBytes;
    } else if (runCount == 1 && lengthBytes == runBytes) {
      strideBytes = at - runOffset;
      runCount++;
    } else if (runCount > 1
        && lengthBytes == runBytes
        && at == runOffset + runCount * strideBytes) {
      runCount++;
    } else {
      closeSeries();
      full = seriesCount == maxSeries;
      if (full) {
        return;
      }
      runOffset = at;
      runBytes = (int) lengthBytes;
      runCount = 1;
    }
    dataBytes += (int) lengthBytes;
  }

  private void closeSeries() {
    if (runCount > 0) {
      putEntry(++seriesCount, runOffset, runBytes, runCount, strideBytes);
      runCount = 0;
    }
  }

  /** Empties the packet and makes it the last. */
  void cancel() {
    begin(List.of(), 0);
    describeNext();
  }

  /** Copies what this rank described between the caller's memory and the data. */
  void moveMemory(boolean writing) {
    long at = dataOffset(field(0, 0));
    for (Cut cut : contents) {
      cut.piece().move(writing, cut.fromByte(), memory, at, cut.sizeBytes());
      at += cut.sizeBytes();
    }
  }

  /** Marks the runs in a window. */
  void mark(AssemblyBuffer window) {
    for (int series = 1; series <= field(0, 0); series++) {
      int length = field(series, 1);
      int stride = field(series, 3);
      for (int left = field(series, 2), at = field(series, 0); left > 0; left--, at += stride) {
        window.mark(at, length);
      }
    }
  }

  /** Copies the runs between the data and a window, marking what it stores. */
  void moveWindow(boolean writing, AssemblyBuffer window) {
    MemorySegment file = window.memory();
    long packed = dataOffset(field(0, 0));
    for (int series = 1; series <= field(0, 0); series++) {
      long length = field(series, 1);
      long stride = field(series, 3);
      long at = field(series, 0);
      for (int left = field(series, 2); left > 0; left--, at += stride, packed += length) {
        if (writing) {
          MemorySegment.copy(memory, packed, file, at, length);
        } else {
          MemorySegment.copy(file, at, memory, packed, length);
        }
      }
    }
    if (writing) {
      mark(window);
    }
  }

  /** Copies cuts between the caller's memory and a window of this rank, marking what it stores. */
  void moveAll(boolean writing, List<Cut> windowCuts, AssemblyBuffer window) {
    if (windowCuts.size() == 1 && windowCuts.getFirst().piece().isRun()) {
      Cut cut = windowCuts.getFirst();
      int at = (int) (cut.startBytes() - window.startBytes());
      cut.piece().move(writing, cut.fromByte(), window.memory(), at, cut.sizeBytes());
      window.mark(at, (int) cut.sizeBytes());
      return;
    }
    begin(windowCuts, window.startBytes());
    do {
      describeNext();
      if (writing) {
        moveMemory(true);
        moveWindow(true, window);
      } else {
        moveWindow(false, window);
        moveMemory(false);
      }
    } while (!isLast());
  }

  boolean isLast() {
    return field(0, 2) != 0;
  }

  /** Returns room for any packet. */
  Slab whole() {
    return Slab.of(memory);
  }

  /** Returns the header and the series, and if wanted the data. */
  Slab message(boolean withData) {
    return Slab.of(memory.asSlice(0, dataOffset(field(0, 0)) + (withData ? field(0, 1) : 0)));
  }

  Slab data() {
    return Slab.of(memory.asSlice(dataOffset(field(0, 0)), field(0, 1)));
  }

  private static long dataOffset(int seriesCount) {
    return Sweep.boundaryAfter((long) seriesCount * ENTRY_BYTES, CACHE_LINE_BYTES);
  }

  private int field(int entry, int index) {
    return memory.getAtIndex(INT, 4L * entry + index);
  }

  private void putEntry(int entry, int a, int b, int c, int d) {
    memory.setAtIndex(INT, 4L * entry, a);
    memory.setAtIndex(INT, 4L * entry + 1, b);
    memory.setAtIndex(INT, 4L * entry + 2, c);
    memory.setAtIndex(INT, 4L * entry + 3, d);
  }
}
