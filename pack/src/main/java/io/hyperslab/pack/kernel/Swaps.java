package io.hyperslab.pack.kernel;

/** Reverses the bytes of the elements in a word. */
public final class Swaps {
  private static final long EVEN_BYTES = 0x00FF00FF00FF00FFL;

  private Swaps() {}

  /** Reverses each of the four shorts in a word. */
  public static long shorts(long word) {
    return ((word & EVEN_BYTES) << 8) | ((word >>> 8) & EVEN_BYTES);
  }

  /** Reverses each of the two ints in a word. */
  public static long ints(long word) {
    return Long.rotateLeft(Long.reverseBytes(word), Integer.SIZE);
  }
}
