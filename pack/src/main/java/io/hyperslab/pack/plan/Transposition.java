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
 *
 * <p>Unpacking is the same as packing the transposed matrix. So in both directions a kernel reads
 * down a band of the source's columns, and writes a few streams in order.
 */
final class Transposition {
  private static final int MAX_CELL_BYTES = 16;
  private static final int TILE_ROWS = Integer.getInteger("rows", 64);

  private final Loop column;
  private final Site packing;
  private final Site unpacking;

  private Transposition(Loop column) {
    this.column = column;
    long cellBytes = column.item.sizeBytes;
    packing = new Site(Pattern.band(cellBytes, column.strideBytes, column.sizeBytes));
    unpacking = new Site(Pattern.band(cellBytes, column.sizeBytes, column.strideBytes));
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
    return pack ? packing.kernel(true, memory, packed) : unpacking.kernel(true, packed, memory);
  }

  void move(
      boolean pack, MemorySegment memory, long base, long columns, MemorySegment packed, long at) {
    long tiledColumns = pack ? columns - columns % BAND_COLUMNS : columns;
    long tiledRows = pack ? column.count : column.count - column.count % BAND_COLUMNS;
    if (pack) {
      tiles(true, memory, base, packed, at, tiledRows, tiledColumns);
    } else {
      tiles(false, packed, at, memory, base, tiledColumns, tiledRows);
    }
    long cellBytes = column.item.sizeBytes;
    long skipped = pack ? 0 : tiledRows * cellBytes;
    long restBytes = column.sizeBytes - skipped;
    for (long i = pack ? tiledColumns : 0; i < columns && restBytes > 0; i++) {
      long inPacked = at + i * column.sizeBytes + skipped;
      column.move(pack, memory, base + i * cellBytes, skipped, restBytes, packed, inPacked);
    }
  }

  /** Transposes the source's first rows and columns; the columns are whole bands. */
  private void tiles(
      boolean pack,
      MemorySegment source,
      long read,
      MemorySegment target,
      long written,
      long rows,
      long columns) {
    TieredKernel kernel = (pack ? packing : unpacking).kernel(true, source, target);
    long cellBytes = column.item.sizeBytes;
    long readStride = pack ? column.strideBytes : column.sizeBytes;
    long writeStride = pack ? column.sizeBytes : column.strideBytes;
    for (long row = 0; row < rows; row += TILE_ROWS) {
      long count = Math.min(TILE_ROWS, rows - row);
      for (long first = 0; first < columns; first += BAND_COLUMNS) {
        long from = read + row * readStride + first * cellBytes;
        long to = written + first * writeStride + row * cellBytes;
        kernel.copy(source, from, target, to, count, Site.NO_PLACES, 0);
      }
    }
  }
}
