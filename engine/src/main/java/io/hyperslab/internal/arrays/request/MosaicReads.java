package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a box or a list of cells of a variable that is put together from others. */
final class MosaicReads {
  /** Cells of one row that lie this close are read as one run. */
  private static final int RUN_BYTES = 64 << 10;

  private MosaicReads() {}

  /** Fills the memory, which for cells is contiguous. */
  static void read(
      ArrayRequest request, Mosaic mosaic, Region box, @Nullable Cells cells, Slab memory)
      throws IOException {
    if (cells == null) {
      mosaic.read(box, memory);
      return;
    }
    MemorySegment target = memory.contiguous().orElseThrow();
    int elementBytes = mosaic.element().sizeBytes();
    int most = Math.max(1, RUN_BYTES / elementBytes);
    var run = MemorySegment.ofArray(new byte[most * elementBytes]);
    long rowLength = cells.shape.rank() == 0 ? 1 : cells.shape.length(cells.shape.rank() - 1);
    for (int from = 0, to = 0; from < cells.count(); from = to) {
      long first = cells.indices[from];
      long end = first + Math.min(most, rowLength - first % rowLength);
      while (to < cells.count() && cells.indices[to] < end) {
        to++;
      }
      long count = cells.indices[to - 1] - first + 1;
      Region row = row(cells, first, count);
      mosaic.read(
          request.record == ArrayRequest.NO_RECORD ? row : Boxes.inRecord(request.record, row),
          Slab.of(run.asSlice(0, count * elementBytes)));
      for (int i = from; i < to; i++) {
        long atBytes = (cells.indices[i] - first) * elementBytes;
        MemorySegment.copy(
            run, atBytes, target, (long) cells.slots[i] * elementBytes, elementBytes);
      }
    }
  }

  private static Region row(Cells cells, long first, long count) {
    long[] start = new long[cells.shape.rank()];
    long[] counts = new long[start.length];
    Arrays.setAll(counts, axis -> axis == start.length - 1 ? count : 1);
    long rest = first;
    for (int axis = start.length - 1; axis >= 0; axis--) {
      start[axis] = rest % cells.shape.length(axis);
      rest /= cells.shape.length(axis);
    }
    return Region.of(start, counts);
  }
}
