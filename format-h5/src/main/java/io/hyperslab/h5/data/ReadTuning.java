package io.hyperslab.h5.data;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.util.Map;
import java.util.Set;

/**
 * How much a file's reads may use, and the sizes at which they change their method.
 *
 * @param threads how many threads one read may use, the caller included
 * @param cacheBytes the room for decoded chunks
 * @param turnBytes how much unfiltered data a thread reads at a time
 * @param stageBytes the buffer of reads that cannot go straight to the caller's memory
 * @param sharedDecodingBytes from here on, decoding outweighs the cost of waking a helper
 */
public record ReadTuning(
    int threads, long cacheBytes, long turnBytes, long stageBytes, long sharedDecodingBytes) {
  private static final String THREADS = "h5_read_threads";
  private static final String CACHE = "h5_chunk_cache_size";

  /** The hints that {@link #of} reads. */
  public static final Set<String> HINT_KEYS = Set.of(THREADS, CACHE);

  /** Reads a file's hints. By default the ranks share the processors and an eighth of the heap. */
  public static ReadTuning of(OpenFile file) {
    int ranks = file.ranks().size();
    int processors = Runtime.getRuntime().availableProcessors();
    long heapBytes = Limits.HEAP_BYTES / 2 / ranks;
    return new ReadTuning(
        (int) number(file, THREADS, 1, Short.MAX_VALUE, Math.max(1, processors / ranks)),
        number(file, CACHE, 0, Long.MAX_VALUE, Math.min(64 << 20, heapBytes)),
        8 << 20,
        Math.min(8 << 20, heapBytes / 4),
        64 << 10);
  }

  /** Returns the hints in effect. */
  public Map<String, String> hints() {
    return Map.of(THREADS, Integer.toString(threads), CACHE, Long.toString(cacheBytes));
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
