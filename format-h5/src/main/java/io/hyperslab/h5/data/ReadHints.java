package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.text.HintValues;
import java.util.Map;
import java.util.Set;

/** The hints that say how much a file's reads, and the filtering of its writes, may use. */
public final class ReadHints {
  private static final String THREADS = "h5_threads";

  /** The name that {@link #THREADS} had while it served only reads. */
  private static final String READ_THREADS = "h5_read_threads";

  private static final String CACHE = "h5_chunk_cache_size";

  /** The hints that {@link #of} reads. */
  public static final Set<String> HINT_KEYS = Set.of(THREADS, READ_THREADS, CACHE);

  private ReadHints() {}

  /**
   * Reads a file's hints. By default a host's ranks share its processors, and all an eighth of the
   * heap.
   */
  public static ReadLimits of(OpenFile file) {
    Hints hints = file.hints();
    int share = Math.max(1, Runtime.getRuntime().availableProcessors() / file.ranksOnHost());
    long threads = HintValues.number(hints, READ_THREADS, 1, Short.MAX_VALUE).orElse(share);
    long cacheBytes = Math.min(64 << 20, Limits.HEAP_BYTES / 2 / file.rankCount());
    return new ReadLimits(
        (int) HintValues.number(hints, THREADS, 1, Short.MAX_VALUE).orElse(threads),
        HintValues.number(hints, CACHE, 0, Long.MAX_VALUE).orElse(cacheBytes));
  }

  /** Returns the hints in effect. */
  public static Map<String, String> inEffect(ReadLimits limits) {
    String threads = Integer.toString(limits.threads());
    return Map.of(
        THREADS, threads, READ_THREADS, threads, CACHE, Long.toString(limits.cacheBytes()));
  }
}
