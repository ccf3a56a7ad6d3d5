package io.hyperslab.h5.filter.zstd;

import static io.hyperslab.h5.filter.zstd.FrameDecoder.log2;

/** Walks a {@link StateTable} backwards: from a state and the symbol before it, to that one's. */
final class StateEncoder {
  private final int sizeLog;
  private final int[] counts;

  /** The states of each symbol in ascending order, from its entry in {@link #starts} on. */
  private final int[] states;

  private final int[] starts;

  /** Makes a table for the first symbols of an array, all of which are below {@code kinds}. */
  StateEncoder(byte[] symbols, int count, int kinds, int mostLog) {
    counts = new int[kinds];
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      distinct += counts[symbols[i]]++ == 0 ? 1 : 0;
    }
    sizeLog =
        distinct == 1 ? 0 : Math.clamp(Math.max(log2(count) - 1, log2(distinct) + 1), 5, mostLog);
    scale(count);
    starts = new int[kinds];
    for (int symbol = 1; symbol < kinds; symbol++) {
      starts[symbol] = starts[symbol - 1] + counts[symbol - 1];
    }
    var table = new StateTable(sizeLog, counts);
    int[] next = starts.clone();
    states = new int[1 << sizeLog];
    for (int state = 0; state < states.length; state++) {
      states[next[table.symbol(state)]++] = state;
    }
  }

  /** Makes the counts add up to the table's size, and leaves each symbol that occurs a state. */
  private void scale(int total) {
    int excess = -(1 << sizeLog);
    for (int symbol = 0; symbol < counts.length; symbol++) {
      int share = (int) ((((long) counts[symbol] << sizeLog) + total / 2) / total);
      counts[symbol] = counts[symbol] == 0 ? 0 : Math.max(1, share);
      excess += counts[symbol];
    }
    for (; excess != 0; excess -= Integer.signum(excess)) {
      int largest = 0;
      for (int symbol = 1; symbol < counts.length; symbol++) {
        largest = counts[symbol] > counts[largest] ? symbol : largest;
      }
      counts[largest] -= Integer.signum(excess);
    }
  }

  /** Tells whether there is just one symbol, which takes no bits and has no description. */
  boolean isConstant() {
    return sizeLog == 0;
  }

  /** Writes what {@link StateTable#read} reads. */
  void describe(BitWriter out) {
    out.write(sizeLog - 5, 4);
    for (int symbol = 0, left = 1 << sizeLog; left > 0; ) {
      int width = log2(left + 1) + 1;
      int half = 1 << (width - 1);
      int shortOnes = 2 * half - 2 - left;
      int value = counts[symbol++] + 1;
      out.write(value >= half ? value + shortOnes : value, value < shortOnes ? width - 1 : width);
      left -= value - 1;
      for (int zeros = value == 1 ? 3 : 0; zeros == 3; out.write(zeros, 2)) {
        for (zeros = 0; zeros < 3 && counts[symbol] == 0; zeros++) {
          symbol++;
        }
      }
    }
    out.align();
  }

  /** Returns a state for a stream's last symbol: the one that would read the most bits next. */
  int last(int symbol) {
    return states[starts[symbol]];
  }

  /** Returns the state of a symbol that leads to {@code next}, and writes the bits by which. */
  int before(int next, int symbol, BitWriter out) {
    int value = next + (1 << sizeLog);
    int bits = sizeLog - log2(counts[symbol]);
    bits -= value >> bits < counts[symbol] ? 1 : 0;
    out.write(value & ((1 << bits) - 1), bits);
    return states[starts[symbol] + (value >> bits) - counts[symbol]];
  }

  /** Writes the state that a reader starts from. */
  void first(int state, BitWriter out) {
    out.write(state, sizeLog);
  }
}
