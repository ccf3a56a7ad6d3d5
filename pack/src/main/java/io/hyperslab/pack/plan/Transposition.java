package io.hyperslab.pack.plan;

import static io.hyperslab.pack.kernel.Pattern.BAND_COLUMNS;

import io.hyperslab.pack.kernel.Pattern;
import io.hyperslab.pack.kernel.Site;
import io.hyperslab.pack.kernel.TieredKernel;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Moves adjacent columns of a matrix in tiles. Column by column, every cache line would be fetched
 * once for each cell in it.
 */
final class Transposition {
  private static final int MAX_CELL_BYTES = 16;
  private static final int TILE_ROWS = Integer.getInteger("rows", 64);

  private final Loop column;
  private final Site site;

  private Transposition(Loop column) {
    this.column = column;
    site = new Site(Pattern.band(column.item.sizeBytes, column.strideBytes, column.sizeBytes));
  }

  /** Recognises a loop over touching columns that do not overlap, so their order is free. */
  static @Nullable Transposition of(long columns, long strideBytes, Plan item) {
    return item instanceof Loop column
            && column.item.isRun()
            && column.item.sizeBytes == strideBytes
            && strideBytes <= MAX_CELL_BYTES
            && Math.min(columns, column.count) >= BAND_COLUMNS
            && Math.abs(column.strideBytes) >= columns * strideBytes
        ? new Transposition(column)
        : null;
  }

  TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed) {
    return site.kernel(pack, memory, packed);
  }

  void move(
      boolean pack, MemorySegment memory, long base, long columns, MemorySegment packed, long at) {
    TieredKernel kernel = kernel(pack, memory, packed);
    long cellBytes = column.item.sizeBytes;
    long banded = columns - columns % BAND_COLUMNS;
    for (long row = 0; row < column.count; row += TILE_ROWS) {
      long rows = Math.min(TILE_ROWS, column.count - row);
      for (long first = 0; first < banded; first += BAND_COLUMNS) {
        long inMemory = base + row * column.strideBytes + first * cellBytes;
        long inPacked = at + first * column.sizeBytes + row * cellBytes;
        kernel.copy(memory, inMemory, packed, inPacked, rows, Site.NO_PLACES, 0);
      }
    }
    for (long rest = banded; rest < columns; rest++) {
      long inPacked = at + rest * column.sizeBytes;
      column.move(pack, memory, base + rest * cellBytes, 0, column.sizeBytes, packed, inPacked);
    }
  }
}
