package io.hyperslab.storage;

import io.hyperslab.pack.Datatype;

/** Questions about one item of a layout, answered without walking it. */
public final class Layouts {
  private Layouts() {}

  /** Returns the offset of a byte of the packed stream. */
  public static long offsetOf(Datatype layout, long packedByte) {
    long[] offset = new long[1];
    layout.forEachRun(1, packedByte, 1, (offsetBytes, _) -> offset[0] = offsetBytes);
    return offset[0];
  }

  /** Returns how many bytes are contiguous from a packed byte on, in a stretch that ascends. */
  static long runBytesFrom(Datatype layout, long packedByte, long limitBytes) {
    long offsetBytes = offsetOf(layout, packedByte);
    long low = 1;
    for (long high = limitBytes; low < high; ) {
      long length = (low + high + 1) >>> 1;
      if (offsetOf(layout, packedByte + length - 1) == offsetBytes + length - 1) {
        low = length;
      } else {
        high = length - 1;
      }
    }
    return low;
  }
}
