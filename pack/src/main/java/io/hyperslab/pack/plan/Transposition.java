package io.hyperslab.pack.plan;

import static io.hyperslab.pack.kernel.Pattern.TILE_EDGE;

import io.hyperslab.pack.kernel.Pattern;
import io.hyperslab.pack.kernel.Site;
import io.hyperslab.pack.kernel.TieredKernel;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Moves adjacent columns of a matrix in tiles. Column by column, every cache line would be fetched
 * once for each cell in it.
 *
 * <p>Unpacking is the same as packing the transposed matrix. So in both directions a kernel takes a
 * line of the source's tiles. Straight down, that is a few streams for the prefetcher. A matrix
 * that the caches hold needs none, and is taken along diagonals, which spreads both sides over all
 * the sets of a cache whatever the strides.
 */
final class Transposition {
  private static final int MAX_CELL_BYTES = 16;

  /** How many tiles a line has. Their pages must fit the processor's table of recent ones. */
  private static final int DOWNWARD_TILES = 8;

  private static final int DIAGONAL_TILES = 32;
  private static final int LEAST_DIAGONAL_CELLS = 128;
  private static final int MOST_DIAGONAL_BYTES = 4 << 20;

  private final Loop column;

  /** By direction and kind of line. */
  private final @Nullable Site[] sites = new Site[4];

  private Transposition(Loop column) {
    this.column = column;
  }

  /** Recognises a loop over touching columns that do not overlap, so their order is free. */
  static @Nullable Transposition of(long columns, long strideBytes, Plan item) {
    return item instanceof Loop column
            && column.item.isRun()
            && column.item.sizeBytes == strideBytes
            && strideBytes <= MAX_CELL_BYTES
            && Math.min(columns, column.count) >= TILE_EDGE
            && Math.abs(column.strideBytes) >= columns * strideBytes
        ? new Transposition(column)
        : null;
  }

  /** Returns the kernel that moves so many columns. */
  TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed, long columns) {
    boolean diagonal = isDiagonal(columns);
    int index = (pack ? 0 : 2) + (diagonal ? 0 : 1);
    Site site = sites[index];
    if (site == null) {
      long cellBytes = column.item.sizeBytes;
      site = new Site(Pattern.tiles(cellBytes, rowBytes(pack), rowBytes(!pack), diagonal));
      sites[index] = site;
    }
    return pack ? site.kernel(true, memory, packed) : site.kernel(true, packed, memory);
  }

  private boolean isDiagonal(long columns) {
    return Math.min(columns, column.count) >= LEAST_DIAGONAL_CELLS
        && columns * column.sizeBytes <= MOST_DIAGONAL_BYTES;
  }

  /** Returns the stride of the matrix's rows in memory, or else of its packed columns. */
  private long rowBytes(boolean inMemory) {
    return inMemory ? column.strideBytes : column.sizeBytes;
  }

  void move(
      boolean pack, MemorySegment memory, long base, long columns, MemorySegment packed, long at) {
    long tiledColumns = columns - columns % TILE_EDGE;
    if (tiledColumns > 0) {
      moveTiles(pack, memory, base, columns, packed, at);
    }
    long cellBytes = column.item.sizeBytes;
    long tiledBytes = (column.count - column.count % TILE_EDGE) * cellBytes;
    for (long i = tiledBytes < column.sizeBytes ? 0 : tiledColumns; i < columns; i++) {
      long skipped = i < tiledColumns ? tiledBytes : 0;
      long restBytes = column.sizeBytes - skipped;
      long inPacked = at + i * column.sizeBytes + skipped;
      column.move(pack, memory, base + i * cellBytes, skipped, restBytes, packed, inPacked);
    }
  }

  /** Moves the whole tiles. Rows and columns here are the source's, counted in tiles. */
  private void moveTiles(
      boolean pack, MemorySegment memory, long base, long columns, MemorySegment packed, long at) {
    TieredKernel kernel = kernel(pack, memory, packed, columns);
    MemorySegment source = pack ? memory : packed;
    MemorySegment target = pack ? packed : memory;
    long height = (pack ? column.count : columns) / TILE_EDGE;
    long width = (pack ? columns : column.count) / TILE_EDGE;
    long cellBytes = column.item.sizeBytes;
    boolean diagonal = isDiagonal(columns);
    int lineTiles = diagonal ? DIAGONAL_TILES : DOWNWARD_TILES;
    for (long top = 0; top < height; top += lineTiles) {
      long bottom = Math.min(height, top + lineTiles);
      for (long first = 0; first < width; first++) {
        // A diagonal that leaves at the right goes on at the left.
        for (long row = top, left = first; row < bottom; left = 0) {
          long tiles = diagonal ? Math.min(bottom - row, width - left) : bottom - row;
          long read = (pack ? base : at) + TILE_EDGE * (row * rowBytes(pack) + left * cellBytes);
          long written =
              (pack ? at : base) + TILE_EDGE * (left * rowBytes(!pack) + row * cellBytes);
          kernel.copy(source, read, target, written, tiles, Site.NO_PLACES, 0);
          row += tiles;
        }
      }
    }
  }
}
