package io.hyperslab.internal.storage;

import io.hyperslab.pack.Datatype;

/** Questions about one item of a layout, answered without walking it. */
final class RunLengths {
  private RunLengths() {}

  /** Returns how many bytes are contiguous from a packed byte on, in a stretch that ascends. */
  static long runBytesFrom(Datatype layout, long packedByte, long limitBytes) {
    long offsetBytes = layout.offsetBytesOf(packedByte);
    long low = 1;
    for (long high = limitBytes; low < high; ) {
      long length = (low + high + 1) >>> 1;
      if (layout.offsetBytesOf(packedByte + length - 1) == offsetBytes + length - 1) {
        low = length;
      } else {
        high = length - 1;
      }
    }
    return low;
  }
}
