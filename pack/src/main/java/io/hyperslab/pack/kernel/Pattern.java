package io.hyperslab.pack.kernel;

import java.util.Arrays;

/**
 * What one turn of a loop copies, and how far it then advances: all that a kernel is specialised
 * to. Counts and start offsets are not part of it, so many datatypes share a pattern.
 *
 * <p>One side is called memory and the other packed, whichever is the source.
 */
public final class Pattern {
  /** The most pieces that an item may have, unless it is a tile. */
  public static final int MAX_PIECES = 32;

  /** How many rows and columns one item of a transposition spans. */
  public static final int TILE_EDGE = 8;

  enum Form {
    /** Items lie a stride apart in memory. */
    STRIDED,
    /** Items lie at listed places in memory. */
    LISTED,
    /** Items are single runs of any length, with listed places on both sides. */
    RAGGED,
    /** An item is a square of a matrix's cells, each column of which is packed apart. */
    TILE
  }

  final Form form;
  final long memoryStrideBytes;
  final long packedStrideBytes;

  /** The width of the elements whose bytes are reversed on the way; 1 for none. Only rows swap. */
  final int swapBytes;

  /** Whether a list's base lies in memory, and none of its bytes below that. */
  private final boolean anchored;

  /** For each piece: its offset in memory, its packed offset and its length. */
  private final long[] pieces;

  private Pattern(
      Form form, long memoryStrideBytes, long packedStrideBytes, int swapBytes, long[] pieces) {
    this(form, memoryStrideBytes, packedStrideBytes, swapBytes, pieces, false);
  }

  private Pattern(
      Form form,
      long memoryStrideBytes,
      long packedStrideBytes,
      int swapBytes,
      long[] pieces,
      boolean anchored) {
    this.anchored = anchored;
    this.swapBytes = swapBytes;
    this.form = form;
    this.memoryStrideBytes = memoryStrideBytes;
    this.packedStrideBytes = packedStrideBytes;
    this.pieces = pieces;
  }

  /** Items a stride apart, whose runs are given as pairs of offset and length. */
  public static Pattern strided(long strideBytes, long[] runs) {
    return dense(Form.STRIDED, strideBytes, runs);
  }

  /** Items at listed places, whose runs are given as pairs of offset and length. */
  public static Pattern listed(long[] runs) {
    return dense(Form.LISTED, 0, runs);
  }

  /** Returns this list for calls whose base lies in memory, and below all of their bytes. */
  public Pattern anchored() {
    return new Pattern(form, memoryStrideBytes, packedStrideBytes, swapBytes, pieces, true);
  }

  /** Runs of any lengths. Its one piece is a typical one, from which costs are estimated. */
  public static Pattern ragged() {
    return new Pattern(Form.RAGGED, 0, 0, 1, new long[] {0, 0, 2 * Long.BYTES});
  }

  /** Rows that are strided on both sides. */
  static Pattern rows(
      long rowBytes, long memoryStrideBytes, long packedStrideBytes, int swapBytes) {
    long[] row = {0, 0, rowBytes};
    return new Pattern(Form.STRIDED, memoryStrideBytes, packedStrideBytes, swapBytes, row);
  }

  /**
   * Tiles of a matrix that is packed column by column. The pieces are a tile's cells, row by row.
   *
   * @param diagonal whether each tile lies to the right of the one before, as well as below it
   */
  public static Pattern tiles(
      long cellBytes, long rowStrideBytes, long packedColumnBytes, boolean diagonal) {
    long[] pieces = new long[3 * TILE_EDGE * TILE_EDGE];
    for (int cell = 0; cell < TILE_EDGE * TILE_EDGE; cell++) {
      int row = cell / TILE_EDGE;
      int column = cell % TILE_EDGE;
      pieces[3 * cell] = row * rowStrideBytes + column * cellBytes;
      pieces[3 * cell + 1] = column * packedColumnBytes + row * cellBytes;
      pieces[3 * cell + 2] = cellBytes;
    }
    long inMemory = rowStrideBytes + (diagonal ? cellBytes : 0);
    long inPacked = cellBytes + (diagonal ? packedColumnBytes : 0);
    return new Pattern(Form.TILE, TILE_EDGE * inMemory, TILE_EDGE * inPacked, 1, pieces);
  }

  private static Pattern dense(Form form, long strideBytes, long[] runs) {
    long[] pieces = new long[runs.length / 2 * 3];
    long sizeBytes = 0;
    for (int i = 0; i < runs.length / 2; i++) {
      pieces[3 * i] = runs[2 * i];
      pieces[3 * i + 1] = sizeBytes;
      pieces[3 * i + 2] = runs[2 * i + 1];
      sizeBytes += runs[2 * i + 1];
    }
    return new Pattern(form, strideBytes, sizeBytes, 1, pieces);
  }

  int pieceCount() {
    return pieces.length / 3;
  }

  long memoryOffset(int piece) {
    return pieces[3 * piece];
  }

  long packedOffset(int piece) {
    return pieces[3 * piece + 1];
  }

  long length(int piece) {
    return pieces[3 * piece + 2];
  }

  long sizeBytes() {
    long sum = 0;
    for (int piece = 0; piece < pieceCount(); piece++) {
      sum += length(piece);
    }
    return sum;
  }

  long lowBytes() {
    return low(0);
  }

  long spanBytes() {
    return high(0) - low(0);
  }

  long packedLowBytes() {
    return low(1);
  }

  long packedSpanBytes() {
    return high(1) - low(1);
  }

  private long low(int side) {
    long low = Long.MAX_VALUE;
    for (int piece = 0; piece < pieceCount(); piece++) {
      low = Math.min(low, pieces[3 * piece + side]);
    }
    return low;
  }

  private long high(int side) {
    long high = Long.MIN_VALUE;
    for (int piece = 0; piece < pieceCount(); piece++) {
      high = Math.max(high, pieces[3 * piece + side] + length(piece));
    }
    return high;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Pattern pattern
        && form == pattern.form
        && anchored == pattern.anchored
        && swapBytes == pattern.swapBytes
        && memoryStrideBytes == pattern.memoryStrideBytes
        && packedStrideBytes == pattern.packedStrideBytes
        && Arrays.equals(pieces, pattern.pieces);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(memoryStrideBytes * 31 + packedStrideBytes) * 31 + Arrays.hashCode(pieces);
  }

  /** Tells whether a call's base lies in memory, and none of its bytes below that. */
  boolean ascendsFromBase() {
    boolean strided = form == Form.STRIDED || form == Form.TILE;
    return anchored || (strided && memoryStrideBytes >= 0 && lowBytes() == 0);
  }

  /** Tells the same of the packed side. */
  boolean ascendsFromPackedStart() {
    return form != Form.RAGGED && packedStrideBytes >= 0 && packedLowBytes() == 0;
  }

  /** Tells whether the items are single pieces a stride apart. */
  boolean isRows() {
    return form == Form.STRIDED && pieceCount() == 1;
  }
}
