package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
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
    int ranks = file.rankCount();
    int processors = Runtime.getRuntime().availableProcessors();
    long threads =
        number(
            file, READ_THREADS, 1, Short.MAX_VALUE, Math.max(1, processors / file.ranksOnHost()));
    return new ReadLimits(
        (int) number(file, THREADS, 1, Short.MAX_VALUE, threads),
        number(file, CACHE, 0, Long.MAX_VALUE, Math.min(64 << 20, Limits.HEAP_BYTES / 2 / ranks)));
  }

  /** Returns the hints in effect. */
  public static Map<String, String> inEffect(ReadLimits limits) {
    String threads = Integer.toString(limits.threads());
    return Map.of(
        THREADS, threads, READ_THREADS, threads, CACHE, Long.toString(limits.cacheBytes()));
  }

  private static long number(OpenFile file, String key, long least, long most, long otherwise) {
    String text = file.hints().get(key).orElse(null);
    if (text == null) {
      return otherwise;
    }
    long value = text.length() <= 18 && text.matches("[0-9]+") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "the hint %s must be a whole number from %s to %s, not '%s'"
              .formatted(key, least, most, text));
    }
    return value;
  }
}
