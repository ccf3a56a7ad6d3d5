package io.hyperslab.internal.storage;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * One side of a copy of scattered cells: cell i lies at {@code baseBytes + places[first + i] *
 * scale}, or with no places at {@code baseBytes + i * scale}.
 *
 * @param isEven whether the cells are known to lie a whole number of cells apart
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record CellSide(
    MemorySegment segment,
    long baseBytes,
    int @Nullable [] places,
    int first,
    int scale,
    ByteOrder order,
    boolean isEven) {
  /** Returns cells that follow each other, or with a scale of 0 are all the same. */
  static CellSide inOrder(MemorySegment segment, long baseBytes, int scale, ByteOrder order) {
    return new CellSide(segment, baseBytes, null, 0, scale, order, true);
  }

  long offsetOf(int cell) {
    return baseBytes + (long) (places == null ? cell : places[first + cell]) * scale;
  }

  /** Returns the side that starts at a later cell. */
  CellSide from(int cell) {
    long base = places == null ? offsetOf(cell) : baseBytes;
    return new CellSide(segment, base, places, first + cell, scale, order, isEven);
  }

  /** Returns a file's side within an image of the file. */
  CellSide in(MemorySegment image, long originBytes) {
    return new CellSide(image, baseBytes - originBytes, places, first, scale, order, isEven);
  }
}
