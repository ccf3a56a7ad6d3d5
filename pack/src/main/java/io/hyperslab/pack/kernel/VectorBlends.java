package io.hyperslab.pack.kernel;

import org.jspecify.annotations.Nullable;

/**
 * Packs a whole vector of small items from several loads. Each load is placed so that its items
 * fall into lanes that are still free, so blends join them and one shuffle puts them in order.
 */
final class VectorBlends {
  private VectorBlends() {}

  /** Returns the step for a job, or null unless it packs bytes that ascend and lie densely. */
  static Program.@Nullable Wide of(KernelKey job, int processorBytes, int itemMoves) {
    Pattern pattern = job.pattern;
    int laneBytes = VectorShuffles.laneBytes(pattern);
    int vectorBytes = VectorShuffles.widestBytes(laneBytes, processorBytes);
    long size = pattern.sizeBytes();
    long stride = pattern.memoryStrideBytes;
    if (!job.pack
        || pattern.form != Pattern.Form.STRIDED
        || pattern.packedStrideBytes != size
        || size > vectorBytes / 2
        || stride < pattern.spanBytes()) {
      return null;
    }
    int items = (int) (vectorBytes / size);
    long[] places = lanePlaces(pattern, laneBytes, items);
    int[] from = new int[vectorBytes / laneBytes];
    long[] starts = new long[places.length];
    long[] chosen = new long[places.length];
    long taken = 0;
    int last = -1;
    for (int i = 0; i < places.length; i++) {
      if (i > 0 && places[i] <= places[i - 1]) {
        return null;
      }
      long lane = last < 0 ? from.length : (places[i] - starts[last]) / laneBytes;
      if (lane >= from.length || (taken & (1L << lane)) != 0) {
        // That lane is at most i, so the load begins no lower than the first item.
        lane = Long.numberOfTrailingZeros(~taken);
        starts[++last] = places[i] - lane * laneBytes;
      }
      from[i] = (int) lane;
      chosen[last] |= 1L << lane;
      taken |= 1L << lane;
    }
    int loads = last + 1;
    if (loads < 2 || items * itemMoves < loads * VectorShuffles.LEAST_MOVES) {
      return null;
    }
    long excessBytes = 0;
    for (int i = 0; i < loads; i++) {
      long endBytes = starts[i] + vectorBytes;
      excessBytes = Math.max(excessBytes, endBytes - places[places.length - 1] - laneBytes);
    }
    long slackItems =
        Math.max(Math.ceilDiv(vectorBytes - items * size, size), Math.ceilDiv(excessBytes, stride));
    long reachBytes = places[places.length - 1] + laneBytes + excessBytes;
    return new Program.Wide(
        body -> {
          VectorEmitter lanes = VectorEmitter.of(laneBytes, vectorBytes);
          body.narrow(places[0], reachBytes - places[0], 0, vectorBytes);
          lanes.load(body, starts[0], 0);
          for (int i = 1; i < loads; i++) {
            lanes.load(body, starts[i], 0);
            lanes.blend(body, chosen[i]);
          }
          lanes.rearrange(body, from);
          lanes.store(body, 0, 0);
        },
        items,
        (int) slackItems,
        0);
  }

  /** Returns where each packed lane of some items lies in memory. */
  private static long[] lanePlaces(Pattern pattern, int laneBytes, int items) {
    long[] places = new long[(int) (items * pattern.sizeBytes() / laneBytes)];
    int lane = 0;
    for (int item = 0; item < items; item++) {
      for (int piece = 0; piece < pattern.pieceCount(); piece++) {
        for (int at = 0; at < pattern.length(piece); at += laneBytes) {
          places[lane++] = item * pattern.memoryStrideBytes + pattern.memoryOffset(piece) + at;
        }
      }
    }
    return places;
  }
}
