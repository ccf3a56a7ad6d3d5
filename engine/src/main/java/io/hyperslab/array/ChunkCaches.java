package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.request.Reads;
import java.util.List;

/** Keeps the decoded chunks of several open files within one budget. */
final class ChunkCaches {
  private static final long BUDGET_BYTES = Math.min(256 << 20, ReadLimits.HEAP_BYTES / 2);

  private ChunkCaches() {}

  /** Drops the chunks of the files that come last, but never those of the first. */
  static void trim(List<ArrayFile> files) {
    long heldBytes = 0;
    for (int i = 0; i < files.size(); i++) {
      Reads reads = files.get(i).session.reads();
      heldBytes += reads.cachedBytes();
      if (i > 0 && heldBytes > BUDGET_BYTES) {
        reads.forget();
      }
    }
  }
}
