package io.hyperslab.h5.filter;

import java.io.IOException;
import java.util.Arrays;

/**
 * The adaptive entropy code of CCSDS 121.0. Samples come in blocks, each under the coding option
 * that suits it, and blocks in intervals. With prediction, an interval starts with a plain
 * reference sample and the rest are differences.
 */
final class RiceDecoder {
  private static final int SEGMENT_BLOCKS = 64;
  private static final int REST_OF_SEGMENT = 5;

  private final BitReader in;
  private final int sampleBits;
  private final int optionBits;
  private final int blockSamples;
  private final boolean predicts;
  private final long[] samples;
  private int filled;

  RiceDecoder(BitReader in, int sampleBits, int blockSamples, int blocks, boolean predicts) {
    this.in = in;
    this.sampleBits = sampleBits;
    this.blockSamples = blockSamples;
    this.predicts = predicts;
    optionBits = sampleBits > 16 ? 5 : sampleBits > 8 ? 4 : 3;
    samples = new long[blocks * blockSamples];
  }

  /** Decodes at least {@code count} samples, into an array that the next call reuses. */
  long[] nextInterval(int count) throws IOException {
    filled = 0;
    while (filled < count) {
      block();
    }
    if (predicts) {
      undoPrediction(count);
    }
    return samples;
  }

  private void block() throws IOException {
    int start = filled;
    int end = start + blockSamples;
    int option = (int) in.read(optionBits);
    boolean pairs = option == 0 && in.read(1) == 1;
    if (predicts && start == 0) {
      samples[filled++] = in.read(sampleBits);
    }
    if (pairs) {
      secondExtension(end);
    } else if (option == 0) {
      zeroBlocks(start);
    } else if (option == (1 << optionBits) - 1) {
      while (filled < end) {
        samples[filled++] = in.read(sampleBits);
      }
    } else {
      int lowBits = option - 1;
      for (int i = filled; i < end; i++) {
        samples[i] = in.readUnary() << lowBits;
      }
      while (filled < end) {
        samples[filled++] |= in.read(lowBits);
      }
    }
  }

  /** Each code is a pair's index along the diagonals of a table. */
  private void secondExtension(int end) throws IOException {
    while (filled < end) {
      long second = in.readUnary();
      long sum = 0;
      while (second > sum) {
        second -= ++sum;
      }
      if (filled % 2 == 0) {
        samples[filled++] = sum - second;
      }
      samples[filled++] = second;
    }
  }

  private void zeroBlocks(int start) throws IOException {
    int block = start / blockSamples;
    int blocksLeft = samples.length / blockSamples - block;
    long blocks = in.readUnary() + 1;
    if (blocks == REST_OF_SEGMENT) {
      blocks = Math.min(blocksLeft, SEGMENT_BLOCKS - block % SEGMENT_BLOCKS);
    } else if (blocks > REST_OF_SEGMENT) {
      blocks--;
    }
    if (blocks > blocksLeft) {
      throw new IOException("a run of zeros passes the end of its scanline");
    }
    int end = start + (int) blocks * blockSamples;
    Arrays.fill(samples, filled, end, 0);
    filled = end;
  }

  private void undoPrediction(int count) {
    long largest = (1L << sampleBits) - 1;
    for (int i = 1; i < count; i++) {
      long previous = samples[i - 1];
      long mapped = samples[i];
      long room = Math.min(previous, largest - previous);
      if (mapped <= 2 * room) {
        samples[i] = previous + (mapped % 2 == 0 ? mapped / 2 : -(mapped + 1) / 2);
      } else {
        samples[i] = room == previous ? mapped : largest - mapped;
      }
    }
  }
}
