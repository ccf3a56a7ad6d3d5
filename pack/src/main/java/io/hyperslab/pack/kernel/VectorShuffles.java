package io.hyperslab.pack.kernel;

import org.jspecify.annotations.Nullable;

/**
 * Copies as many small items as one vector spans with one load, one shuffle and one store. A pack
 * stores the whole vector, and the next step overwrites the excess. An unpack stores through a
 * mask, so it never writes a gap.
 */
final class VectorShuffles {
  /** A vector that is rearranged or masked must replace this many moves to pay. */
  static final int LEAST_MOVES = 4;

  private VectorShuffles() {}

  /**
   * Returns the step for a job, or null if the job does not suit vectors of this width.
   *
   * @param itemMoves how many moves an item takes otherwise
   */
  static Program.@Nullable Wide of(KernelKey job, int processorBytes, int itemMoves) {
    Pattern pattern = job.pattern;
    // The API does not tell, but below 512 bits a masked store can take tens of cycles.
    if (!job.pack && processorBytes < VectorEmitter.MOST_BYTES) {
      return null;
    }
    int laneBytes = laneBytes(pattern);
    int widestBytes = widestBytes(laneBytes, processorBytes);
    long size = pattern.sizeBytes();
    long span = pattern.spanBytes();
    long stride = pattern.memoryStrideBytes;
    boolean listed = pattern.form == Pattern.Form.LISTED;
    if (Math.max(size, span) > widestBytes
        || pattern.packedStrideBytes != size
        || (!listed && stride == 0)) {
      return null;
    }
    long fitting = listed ? 1 : (widestBytes - span) / Math.abs(stride) + 1;
    int items = (int) Math.min(fitting, widestBytes / size);
    long windowBytes = (items - 1) * Math.abs(stride) + span;
    int vectorBytes =
        (int)
            Math.max(
                VectorEmitter.LEAST_BYTES,
                Long.highestOneBit(2 * Math.max(windowBytes, items * size) - 1));
    // Going down through memory, a window wider than its items would pass the first one's end.
    if (stride < 0 && windowBytes != vectorBytes) {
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
    if (items * itemMoves < (moved || !job.pack ? LEAST_MOVES : 2)) {
      return null;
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

  /** Processors with less than 512 bits shuffle bytes only within 128. */
  static int widestBytes(int laneBytes, int processorBytes) {
    return laneBytes == 1 && processorBytes < VectorEmitter.MOST_BYTES
        ? VectorEmitter.LEAST_BYTES
        : processorBytes;
  }

  static int laneBytes(Pattern pattern) {
    long bits = pattern.memoryStrideBytes;
    for (int piece = 0; piece < pattern.pieceCount(); piece++) {
      bits |= pattern.memoryOffset(piece) | pattern.length(piece);
    }
    return bits % Integer.BYTES == 0 ? Integer.BYTES : 1;
  }
}
