package io.hyperslab.internal.arrays.format;

import io.hyperslab.UnsupportedFeatureException;

/**
 * How much a file's reads may use.
 *
 * @param threads how many threads one read, or the filtering of writes, may use, the caller
 *     included
 * @param cacheBytes the room for decoded chunks
 */
public record ReadLimits(int threads, long cacheBytes) {
  /** The most that one filtered chunk, structure or set of values may take on the heap. */
  public static final int HEAP_BYTES =
      (int) Math.min(Integer.MAX_VALUE - 4096, Runtime.getRuntime().maxMemory() / 4);

  /** Returns the refusal of something that needs more than {@link #HEAP_BYTES}. */
  public static UnsupportedFeatureException tooLarge(String what, long sizeBytes) {
    return new UnsupportedFeatureException(
        "%s needs %s bytes of heap, over the limit of %s (a quarter of -Xmx, at most 2 GiB)"
            .formatted(what, sizeBytes, HEAP_BYTES));
  }
}
