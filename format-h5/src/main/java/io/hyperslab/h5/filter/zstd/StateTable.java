package io.hyperslab.h5.filter.zstd;

import static io.hyperslab.h5.filter.zstd.FrameDecoder.log2;
import static io.hyperslab.h5.filter.zstd.FrameDecoder.require;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A table of finite state entropy: each state gives a symbol, and says how to find the next. */
final class StateTable {
  /** The count of a symbol that is rarer than one in the table's size. */
  private static final int RARE = -1;

  private final int sizeLog;

  /** For each state, {@code base:16 bits:8 symbol:8}. */
  private final int[] states;

  /** Spreads symbols whose counts add up to the table's size. */
  StateTable(int sizeLog, int[] counts) {
    this.sizeLog = sizeLog;
    int size = 1 << sizeLog;
    states = new int[size];
    int end = size;
    int[] next = new int[counts.length];
    for (int symbol = 0; symbol < counts.length; symbol++) {
      next[symbol] = Math.abs(counts[symbol]);
      if (counts[symbol] == RARE) {
        states[--end] = symbol;
      }
    }
    for (int symbol = 0, at = 0; symbol < counts.length; symbol++) {
      for (int i = 0; i < counts[symbol]; i++) {
        states[at] = symbol;
        do {
          at = (at + (size >> 1) + (size >> 3) + 3) & (size - 1);
        } while (at >= end);
      }
    }
    for (int state = 0; state < size; state++) {
      int number = next[states[state]]++;
      int bits = sizeLog - log2(number);
      states[state] |= ((number << bits) - size) << 16 | bits << 8;
    }
  }

  /** Returns the table that gives one symbol for no bits. */
  static StateTable of(int symbol) {
    int[] counts = new int[symbol + 1];
    counts[symbol] = 1;
    return new StateTable(0, counts);
  }

  /** Reads a description, in which each count takes as many bits as what is left of the size. */
  static StateTable read(ByteBuffer in, int mostLog, int symbols) throws IOException {
    int sizeLog = 5 + peek(in, 0, 4);
    require(sizeLog <= mostLog, "an entropy table is too large");
    int[] counts = new int[symbols];
    int bit = 4;
    int symbol = 0;
    for (int left = 1 << sizeLog; left > 0; ) {
      require(symbol < symbols, "an entropy table has too many symbols");
      int width = log2(left + 1) + 1;
      int half = 1 << (width - 1);
      int shortOnes = 2 * half - 2 - left;
      int value = peek(in, bit, width);
      boolean isShort = (value & (half - 1)) < shortOnes;
      value = isShort ? value & (half - 1) : value >= half ? value - shortOnes : value;
      bit += isShort ? width - 1 : width;
      counts[symbol++] = value - 1;
      left -= Math.abs(value - 1);
      for (int zeros = value == 1 ? 3 : 0; zeros == 3; bit += 2) {
        zeros = peek(in, bit, 2);
        symbol += zeros;
      }
    }
    FrameDecoder.take(in, Math.ceilDiv(bit, Byte.SIZE));
    return new StateTable(sizeLog, Arrays.copyOf(counts, symbol));
  }

  int first(BackwardBits in) {
    return in.read(sizeLog);
  }

  int symbol(int state) {
    return states[state] & 0xff;
  }

  int next(int state, BackwardBits in) {
    return (states[state] >>> 16) + in.read(states[state] >> 8 & 0xff);
  }

  private static int peek(ByteBuffer in, int bit, int count) {
    int word = 0;
    for (int i = 0, at = in.position() + (bit >> 3); i < 3 && at + i < in.limit(); i++) {
      word |= Byte.toUnsignedInt(in.get(at + i)) << (Byte.SIZE * i);
    }
    return (word >>> (bit & 7)) & ((1 << count) - 1);
  }
}
