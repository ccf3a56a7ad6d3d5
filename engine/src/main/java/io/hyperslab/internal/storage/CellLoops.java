package io.hyperslab.internal.storage;

import java.nio.ByteBuffer;

/** The loops that move cells' bits between their places and a row of words. */
final class CellLoops {
  private CellLoops() {}

  static void load(
      ByteBuffer from, int shift, int scale, int[] index, int at, long[] words, int n, int width) {
    for (int i = 0; i < n; i++) {
      int place = shift + index[at + i] * scale;
      words[i] =
          width == 4
              ? from.getInt(place)
              : width == 8
                  ? from.getLong(place)
                  : width == 2 ? from.getShort(place) : from.get(place);
    }
  }

  static void store(
      ByteBuffer to, int shift, int scale, int[] index, int at, long[] words, int n, int width) {
    for (int i = 0; i < n; i++) {
      int place = shift + index[at + i] * scale;
      if (width == 4) {
        to.putInt(place, (int) words[i]);
      } else if (width == 8) {
        to.putLong(place, words[i]);
      } else if (width == 2) {
        to.putShort(place, (short) words[i]);
      } else {
        to.put(place, (byte) words[i]);
      }
    }
  }

  static void load(Object array, int shift, int[] index, int at, long[] words, int n) {
    if (array instanceof float[] floats) {
      for (int i = 0; i < n; i++) {
        words[i] = Float.floatToRawIntBits(floats[shift + index[at + i]]);
      }
    } else if (array instanceof double[] doubles) {
      for (int i = 0; i < n; i++) {
        words[i] = Double.doubleToRawLongBits(doubles[shift + index[at + i]]);
      }
    } else if (array instanceof int[] ints) {
      for (int i = 0; i < n; i++) {
        words[i] = ints[shift + index[at + i]];
      }
    } else {
      long[] longs = (long[]) array;
      for (int i = 0; i < n; i++) {
        words[i] = longs[shift + index[at + i]];
      }
    }
  }

  static void store(Object array, int shift, int[] index, int at, long[] words, int n) {
    if (array instanceof float[] floats) {
      for (int i = 0; i < n; i++) {
        floats[shift + index[at + i]] = Float.intBitsToFloat((int) words[i]);
      }
    } else if (array instanceof double[] doubles) {
      for (int i = 0; i < n; i++) {
        doubles[shift + index[at + i]] = Double.longBitsToDouble(words[i]);
      }
    } else if (array instanceof int[] ints) {
      for (int i = 0; i < n; i++) {
        ints[shift + index[at + i]] = (int) words[i];
      }
    } else {
      long[] longs = (long[]) array;
      for (int i = 0; i < n; i++) {
        longs[shift + index[at + i]] = words[i];
      }
    }
  }
}
