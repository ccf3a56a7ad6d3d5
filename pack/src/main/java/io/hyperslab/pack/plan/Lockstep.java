package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.Bulk;
import io.hyperslab.pack.kernel.KernelCache;
import io.hyperslab.pack.kernel.Site;
import java.lang.foreign.MemorySegment;

/** Copies in one pass from layout to layout, as many rows at a time as lie evenly on both sides. */
final class Lockstep {
  /** Where runs are shorter, finding the next one on each side costs more than a second pass. */
  private static final int LONG_RUN_BYTES = 128;

  private static final int LEAST_ROWS = 8;

  /** A swap kernel's row holds at least the widest vector. */
  private static final int LEAST_SWAPPED_ROW_BYTES = 64;

  /** A longer run is swapped in blocks, so that all lengths share one kernel. */
  private static final int MOST_SWAPPED_ROW_BYTES = 8192;

  private static final int BLOCK_BYTES = 1024;

  private Lockstep() {}

  static boolean haveLongRuns(PlanCursor source, PlanCursor target) {
    return Math.min(source.meanRunBytes(), target.meanRunBytes()) >= LONG_RUN_BYTES;
  }

  static boolean haveEqualRows(PlanCursor source, PlanCursor target) {
    Loop from = source.innermostLoop();
    Loop to = target.innermostLoop();
    return from != null
        && to != null
        && from.item.sameAs(to.item)
        && Math.min(from.count, to.count) >= LEAST_ROWS;
  }

  /**
   * Copies some of the next bytes and advances both cursors.
   *
   * @param swapBytes the width of the elements to reverse, or 1; the cursors stand before one
   * @return how many bytes, which is 0 if the next element is not in one piece
   */
  static long advance(PlanCursor source, PlanCursor target, long limitBytes, int swapBytes) {
    source.locate();
    target.locate();
    long rowBytes = Math.min(limitBytes, Math.min(source.runBytes, target.runBytes)) & -swapBytes;
    if (rowBytes == 0) {
      return 0;
    }
    long rows = rows(source, target, limitBytes, rowBytes);
    if (swapBytes > 1 && rowBytes > (rows > 1 ? MOST_SWAPPED_ROW_BYTES : 2 * BLOCK_BYTES)) {
      rows = rowBytes / BLOCK_BYTES;
      rowBytes = BLOCK_BYTES;
    }
    MemorySegment from = source.memory;
    MemorySegment to = target.memory;
    if (rows > 1 && (swapBytes == 1 || rowBytes >= LEAST_SWAPPED_ROW_BYTES)) {
      KernelCache.rows(
              rowBytes, source.rowStrideBytes(rowBytes), target.rowStrideBytes(rowBytes), swapBytes)
          .kernel(true, from, to)
          .copy(from, source.offsetBytes, to, target.offsetBytes, rows, Site.NO_PLACES, 0);
    } else {
      rows = 1;
      Bulk.copy(from, source.offsetBytes, to, target.offsetBytes, rowBytes, swapBytes);
    }
    source.position += rows * rowBytes;
    target.position += rows * rowBytes;
    return rows * rowBytes;
  }

  private static long rows(PlanCursor source, PlanCursor target, long limitBytes, long rowBytes) {
    long rows = Math.min(source.rowsAhead(rowBytes), target.rowsAhead(rowBytes));
    return Math.min(rows, limitBytes / rowBytes);
  }
}
