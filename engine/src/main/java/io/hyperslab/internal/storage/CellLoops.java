package io.hyperslab.internal.storage;

import java.nio.ByteBuffer;

/**
 * The loops that move cells between their places and a row of words. Cell i lies at {@code shift +
 * index[at + i] * scale}. Each loop has one job, since the JIT compiles a loop with several in a
 * time that a whole history file takes to write.
 */
final class CellLoops {
  private CellLoops() {}

  /** Takes words out of a copy of a span, whose places count in units of {@code 2^-down} words. */
  static void pick(int[] from, int shift, int down, int[] index, int at, int[] words, int n) {
    for (int i = 0; i < n; i++) {
      words[i] = from[(shift + index[at + i]) >> down];
    }
  }

  static void pick(long[] from, int shift, int down, int[] index, int at, long[] words, int n) {
    for (int i = 0; i < n; i++) {
      words[i] = from[(shift + index[at + i]) >> down];
    }
  }

  static void load(float[] from, int shift, int[] index, int at, int[] words, int n) {
    for (int i = 0; i < n; i++) {
      words[i] = Float.floatToRawIntBits(from[shift + index[at + i]]);
    }
  }

  static void load(double[] from, int shift, int[] index, int at, long[] words, int n) {
    for (int i = 0; i < n; i++) {
      words[i] = Double.doubleToRawLongBits(from[shift + index[at + i]]);
    }
  }

  static void load(ByteBuffer from, int shift, int scale, int[] index, int at, int[] words, int n) {
    for (int i = 0; i < n; i++) {
      words[i] = from.getInt(shift + index[at + i] * scale);
    }
  }

  static void load(
      ByteBuffer from, int shift, int scale, int[] index, int at, long[] words, int n) {
    for (int i = 0; i < n; i++) {
      words[i] = from.getLong(shift + index[at + i] * scale);
    }
  }

  static void store(float[] to, int shift, int[] index, int at, int[] words, int n) {
    for (int i = 0; i < n; i++) {
      to[shift + index[at + i]] = Float.intBitsToFloat(words[i]);
    }
  }

  static void store(double[] to, int shift, int[] index, int at, long[] words, int n) {
    for (int i = 0; i < n; i++) {
      to[shift + index[at + i]] = Double.longBitsToDouble(words[i]);
    }
  }

  static void store(int[] to, int shift, int[] index, int at, int[] words, int n) {
    for (int i = 0; i < n; i++) {
      to[shift + index[at + i]] = words[i];
    }
  }

  static void store(ByteBuffer to, int shift, int scale, int[] index, int at, int[] words, int n) {
    for (int i = 0; i < n; i++) {
      to.putInt(shift + index[at + i] * scale, words[i]);
    }
  }

  static void store(long[] to, int shift, int[] index, int at, long[] words, int n) {
    for (int i = 0; i < n; i++) {
      to[shift + index[at + i]] = words[i];
    }
  }

  static void store(ByteBuffer to, int shift, int scale, int[] index, int at, long[] words, int n) {
    for (int i = 0; i < n; i++) {
      to.putLong(shift + index[at + i] * scale, words[i]);
    }
  }
}
