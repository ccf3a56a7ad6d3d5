package io.hyperslab.h5.heap;

import io.hyperslab.CorruptFileException;
import io.hyperslab.h5.disk.Cursor;

/**
 * The geometry of a fractal heap: rows of {@code width} blocks, whose size doubles from the third
 * row on. Blocks past the largest direct size are tables themselves.
 */
record DoublingTable(int width, long firstBlockBytes, long largestDirectBytes, int addressBits) {
  static DoublingTable read(Cursor in) throws CorruptFileException {
    var table = new DoublingTable(in.u16(), in.length(), in.length(), in.u16());
    in.require(
        Integer.bitCount(table.width) == 1
            && Long.bitCount(table.firstBlockBytes) == 1
            && Long.bitCount(table.largestDirectBytes) == 1
            && table.firstBlockBytes <= table.largestDirectBytes
            && table.largestDirectBytes <= 1L << 32
            && table.addressBits <= Long.SIZE
            && table.firstRowBits() <= table.addressBits,
        "has an invalid doubling table");
    return table;
  }

  int offsetBytes() {
    return Math.ceilDiv(addressBits, 8);
  }

  int mostRows() {
    return addressBits - firstRowBits() + 1;
  }

  int directRows() {
    return Cursor.log2(largestDirectBytes / firstBlockBytes) + 2;
  }

  int rowOf(long offsetBytes) {
    return Math.max(0, Cursor.log2(offsetBytes) - firstRowBits() + 1);
  }

  long rowStart(int row) {
    return row == 0 ? 0 : blockBytes(row) * width;
  }

  long blockBytes(int row) {
    return firstBlockBytes << Math.max(0, row - 1);
  }

  /** Returns the rows of a table that stands for one block of a row; always fewer than that row. */
  int rowsWithin(int row) {
    return row - Cursor.log2(width);
  }

  private int firstRowBits() {
    return Cursor.log2(firstBlockBytes) + Cursor.log2(width);
  }
}
