package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.Swaps;
import java.lang.foreign.MemorySegment;

/**
 * A private buffer that stays in the first-level cache, in which bytes are swapped.
 *
 * <p>The JIT vectorises these in-place loops over an array by itself. So they need no Vector API,
 * compile within milliseconds, and never touch a file mapping.
 */
final class Stage {
  static final int BYTES = 8192;

  private final long[] words = new long[BYTES / Long.BYTES];
  final MemorySegment memory = MemorySegment.ofArray(words);

  /** Reverses each element of the first bytes, which are the signature's from a position on. */
  void swap(Signature signature, long position, int lengthBytes) {
    int count = Math.ceilDiv(lengthBytes, Long.BYTES);
    switch (signature.isUniform() ? signature.widestBytes() : 0) {
      case Short.BYTES -> swapShorts(words, count);
      case Integer.BYTES -> swapInts(words, count);
      case Long.BYTES -> swapLongs(words, count);
      default -> signature.swap(position, lengthBytes, memory, 0);
    }
  }

  private static void swapShorts(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Swaps.shorts(words[i]);
    }
  }

  private static void swapInts(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Swaps.ints(words[i]);
    }
  }

  private static void swapLongs(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      words[i] = Long.reverseBytes(words[i]);
    }
  }
}
