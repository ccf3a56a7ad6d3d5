package io.hyperslab.internal.storage;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One read of a range, and the parts of transfers that it serves. */
record Gather(Extent range, List<Transfer> parts) {
  /** Takes the next range of a sweep. It bridges gaps of about {@code gapBytes}. */
  static @Nullable Gather next(Sweep sweep, int gapBytes, int mostBytes) {
    long startBytes = sweep.nextOffsetBytes();
    if (startBytes == Sweep.DONE) {
      return null;
    }
    var parts = new ArrayList<Transfer>();
    long endBytes = startBytes;
    for (long at = startBytes;
        at - endBytes <= gapBytes && at - startBytes < mostBytes;
        at = sweep.nextOffsetBytes()) {
      for (Transfer part : sweep.takeBelow(Math.min(at + gapBytes, startBytes + mostBytes))) {
        parts.add(part);
        endBytes = Math.max(endBytes, part.endBytes);
      }
    }
    return new Gather(new Extent(startBytes, endBytes - startBytes), parts);
  }

  /** Copies from the range's bytes to the transfers' memory. */
  void deliver(byte[] bytes) {
    MemorySegment image = MemorySegment.ofArray(bytes);
    for (Transfer part : parts) {
      part.copy(false, image, range.startBytes());
    }
  }
}
