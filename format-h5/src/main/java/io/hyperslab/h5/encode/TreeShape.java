package io.hyperslab.h5.encode;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The size of a version 2 B-tree's nodes, and the capacities and field widths that follow. */
final class TreeShape {
  static final int OVERHEAD_BYTES = 10;

  private static final int LEAST_RECORDS = 10;
  private static final long JHDF_RECORDS = 30_000;
  private static final Map<Integer, TreeShape> BY_RECORD_BYTES = new ConcurrentHashMap<>();

  final int nodeBytes;
  final int countWidth;
  final int[] capacities = new int[Limits.TREE_DEPTH + 1];
  final int[] totalWidths = new int[Limits.TREE_DEPTH + 1];

  private TreeShape(int nodeBytes, int recordBytes) {
    this.nodeBytes = nodeBytes;
    capacities[0] = (nodeBytes - OVERHEAD_BYTES) / recordBytes;
    countWidth = Cursor.widthFor(capacities[0]);
    long below = capacities[0];
    for (int level = 1; below < 1L << 48; level++) {
      totalWidths[level] = level > 1 ? Cursor.widthFor(below) : 0;
      int pointerBytes = Long.BYTES + countWidth + totalWidths[level];
      capacities[level] =
          (nodeBytes - OVERHEAD_BYTES - pointerBytes) / (recordBytes + pointerBytes);
      below = (capacities[level] + 1) * below + capacities[level];
    }
  }

  /** Returns the smallest fit shape, since a commit writes anew every node above what it adds. */
  static TreeShape of(int recordBytes) {
    TreeShape shape = BY_RECORD_BYTES.get(recordBytes);
    if (shape == null) {
      shape = smallest(recordBytes);
      BY_RECORD_BYTES.put(recordBytes, shape);
    }
    return shape;
  }

  private static TreeShape smallest(int recordBytes) {
    for (int bytes = (int) Cursor.align(LEAST_RECORDS * (recordBytes + 15L), 16); ; bytes += 16) {
      var shape = new TreeShape(bytes, recordBytes);
      if (shape.suitsJhdf(recordBytes)) {
        return shape;
      }
    }
  }

  /** jHDF estimates the width of a subtree's total, and misreads a level where that is off. */
  private boolean suitsJhdf(int recordBytes) {
    long halfFull = capacities[0] / 2;
    for (int level = 1; halfFull <= JHDF_RECORDS; level++) {
      int estimate =
          (Cursor.log2(Math.powExact((long) nodeBytes / recordBytes, level)) + 1) / 8 + 1;
      if (level > 1 && estimate != totalWidths[level]) {
        return false;
      }
      halfFull *= capacities[level] / 2 + 1;
    }
    return true;
  }
}
