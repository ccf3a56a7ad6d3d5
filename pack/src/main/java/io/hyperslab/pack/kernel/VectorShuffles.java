package io.hyperslab.pack.kernel;

import org.jspecify.annotations.Nullable;

/**
 * Copies as many small items as one vector spans with one load, one shuffle and one store. A pack
 * stores the whole vector, and the next step overwrites the excess. An unpack stores through a
 * mask, so it never writes a gap.
 */
final class VectorShuffles {
  private VectorShuffles() {}

  /** Returns the step for a job, or null if the job does not suit vectors of this width. */
  static Program.@Nullable Wide of(KernelKey job, int widestBytes) {
    Pattern pattern = job.pattern;
    long size = pattern.sizeBytes();
    long span = pattern.spanBytes();
    long stride = pattern.memoryStrideBytes;
    boolean listed = pattern.form == Pattern.Form.LISTED;
    if (Math.max(size, span) > widestBytes
        || pattern.packedStrideBytes != size
        || (!listed && stride == 0)) {
      return null;
    }
    int laneBytes = laneBytes(pattern);
    long fitting = listed ? 1 : (widestBytes - span) / Math.abs(stride) + 1;
    int items = (int) Math.min(fitting, widestBytes / size);
    long windowBytes = (items - 1) * Math.abs(stride) + span;
    int vectorBytes =
        (int)
            Math.max(
                VectorEmitter.LEAST_BYTES,
                Long.highestOneBit(2 * Math.max(windowBytes, items * size) - 1));
    // Going down through memory, a window wider than its items would pass the first one's end.
    if ((stride < 0 && windowBytes != vectorBytes)
        || (!job.pack && !hasMaskedStores(laneBytes, widestBytes))) {
      return null;
    }
    long low = pattern.lowBytes() + Math.min(0, (items - 1) * stride);
    int[] from = new int[vectorBytes / laneBytes];
    long storedLanes = 0;
    boolean moved = false;
    for (int item = 0; item < items; item++) {
      for (int piece = 0; piece < pattern.pieceCount(); piece++) {
        for (int at = 0; at < pattern.length(piece); at += laneBytes) {
          int memoryLane =
              (int) (item * stride + pattern.memoryOffset(piece) + at - low) / laneBytes;
          int packedLane = (int) (item * size + pattern.packedOffset(piece) + at) / laneBytes;
          from[job.pack ? packedLane : memoryLane] = job.pack ? memoryLane : packedLane;
          storedLanes |= 1L << memoryLane;
          moved |= memoryLane != packedLane;
        }
      }
    }
    long slackItems = Math.ceilDiv(vectorBytes - items * size, size);
    if (stride > 0) {
      slackItems = Math.max(slackItems, Math.ceilDiv(vectorBytes - windowBytes, stride));
    }
    boolean shuffled = moved;
    long stored = storedLanes;
    return new Program.Wide(
        body -> {
          VectorEmitter lanes = VectorEmitter.of(laneBytes, vectorBytes);
          lanes.load(body, low, 0);
          if (shuffled) {
            lanes.rearrange(body, from);
          }
          if (job.pack) {
            lanes.store(body, low, 0);
          } else {
            lanes.store(body, low, 0, stored);
          }
        },
        items,
        (int) slackItems,
        listed ? low + vectorBytes : 0);
  }

  private static int laneBytes(Pattern pattern) {
    long bits = pattern.memoryStrideBytes;
    for (int piece = 0; piece < pattern.pieceCount(); piece++) {
      bits |= pattern.memoryOffset(piece) | pattern.length(piece);
    }
    return bits % Integer.BYTES == 0 ? Integer.BYTES : 1;
  }

  /** The API does not tell, but 512-bit processors mask bytes, 256-bit ones ints, and NEON none. */
  private static boolean hasMaskedStores(int laneBytes, int vectorBytes) {
    return vectorBytes
        >= (laneBytes == 1 ? VectorEmitter.MOST_BYTES : VectorEmitter.MOST_BYTES / 2);
  }
}
