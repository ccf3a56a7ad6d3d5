package io.hyperslab.pack.kernel;

import java.util.Arrays;

/**
 * What one turn of a loop copies, and how far it then advances: all that a kernel is specialised
 * to. Counts and start offsets are not part of it, so many datatypes share a pattern.
 *
 * <p>One side is called memory and the other packed, whichever is the source.
 */
public final class Pattern {
  /** The most pieces that an item may have. */
  public static final int MAX_PIECES = 32;

  /** How many columns one item of a transposition spans. */
  public static final int BAND_COLUMNS = 8;

  enum Form {
    /** Items lie a stride apart in memory. */
    STRIDED,
    /** Items lie at listed places in memory. */
    LISTED,
    /** Items are single runs of any length, with listed places on both sides. */
    RAGGED,
    /** An item is a row of some adjacent columns, each of which is packed apart. */
    BAND
  }

  final Form form;
  final long memoryStrideBytes;
  final long packedStrideBytes;

  /** The width of the elements whose bytes are reversed on the way; 1 for none. Only rows swap. */
  final int swapBytes;

  /** For each piece: its offset in memory, its packed offset and its length. */
  private final long[] pieces;

  private Pattern(
      Form form, long memoryStrideBytes, long packedStrideBytes, int swapBytes, long[] pieces) {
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

  /** Rows of {@link #BAND_COLUMNS} touching cells, packed column by column. */
  public static Pattern band(long cellBytes, long rowStrideBytes, long packedColumnBytes) {
    long[] pieces = new long[3 * BAND_COLUMNS];
    for (int column = 0; column < BAND_COLUMNS; column++) {
      pieces[3 * column] = column * cellBytes;
      pieces[3 * column + 1] = column * packedColumnBytes;
      pieces[3 * column + 2] = cellBytes;
    }
    return new Pattern(Form.BAND, rowStrideBytes, cellBytes, 1, pieces);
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
    long low = Long.MAX_VALUE;
    for (int piece = 0; piece < pieceCount(); piece++) {
      low = Math.min(low, memoryOffset(piece));
    }
    return low;
  }

  long spanBytes() {
    long high = Long.MIN_VALUE;
    for (int piece = 0; piece < pieceCount(); piece++) {
      high = Math.max(high, memoryOffset(piece) + length(piece));
    }
    return high - lowBytes();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Pattern pattern
        && form == pattern.form
        && swapBytes == pattern.swapBytes
        && memoryStrideBytes == pattern.memoryStrideBytes
        && packedStrideBytes == pattern.packedStrideBytes
        && Arrays.equals(pieces, pattern.pieces);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(memoryStrideBytes * 31 + packedStrideBytes) * 31 + Arrays.hashCode(pieces);
  }

  /** Tells whether the items are single pieces a stride apart. */
  boolean isRows() {
    return form == Form.STRIDED && pieceCount() == 1;
  }
}
