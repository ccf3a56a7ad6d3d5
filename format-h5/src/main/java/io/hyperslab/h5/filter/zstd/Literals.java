package io.hyperslab.h5.filter.zstd;

import static io.hyperslab.h5.filter.zstd.FrameDecoder.log2;
import static io.hyperslab.h5.filter.zstd.FrameDecoder.require;
import static io.hyperslab.h5.filter.zstd.FrameDecoder.take;
import static io.hyperslab.h5.filter.zstd.FrameDecoder.unsigned;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The first section of a block: the bytes that no match gives, plain or in a Huffman code. */
final class Literals {
  static final int RAW = 0;
  static final int REPEATED = 1;
  static final int NEW_CODE = 2;
  static final int LONGEST_CODE_BITS = 11;

  private byte[] bytes = new byte[0];
  private int count;
  private int used;

  /** For every value of the next {@link #codeBits} bits, {@code length:8 symbol:8}. */
  private short[] code = new short[0];

  private int codeBits;

  /** Reads a block's section, which may use the code of the one before. */
  void read(ByteBuffer in) throws IOException {
    int kind = in.get(in.position()) & 3;
    int form = in.get(in.position()) >> 2 & 3;
    if (kind == RAW || kind == REPEATED) {
      reset((int) (form % 2 == 0 ? unsigned(in, 1) >> 3 : unsigned(in, form == 1 ? 2 : 3) >> 4));
      if (kind == RAW) {
        in.get(bytes, 0, count);
      } else {
        Arrays.fill(bytes, 0, count, in.get());
      }
      return;
    }
    int sizeBits = form < 2 ? 10 : 4 * form + 6;
    long sizes = unsigned(in, (4 + 2 * sizeBits) / Byte.SIZE) >> 4;
    reset((int) (sizes & ((1 << sizeBits) - 1)));
    ByteBuffer coded = take(in, (int) (sizes >> sizeBits));
    if (kind == NEW_CODE) {
      readCode(coded);
    }
    require(code.length > 0, "literals repeat a code that was never given");
    int from = 0;
    if (form > 0) {
      ByteBuffer streamSizes = take(coded, 3 * Short.BYTES);
      for (int share = Math.ceilDiv(count, 4); streamSizes.hasRemaining(); from += share) {
        decode(new BackwardBits(coded, (int) unsigned(streamSizes, 2)), from, from + share);
      }
    }
    decode(new BackwardBits(coded, coded.remaining()), from, count);
  }

  int remaining() {
    return count - used;
  }

  /** Hands out the next literals. */
  void copy(byte[] target, int at, int length) throws IOException {
    require(length <= remaining(), "a block has too few literals");
    System.arraycopy(bytes, used, target, at, length);
    used += length;
  }

  private void reset(int newCount) throws IOException {
    require(newCount <= FrameDecoder.BLOCK_BYTES, "a block has too many literals");
    bytes = bytes.length < newCount ? new byte[newCount] : bytes;
    count = newCount;
    used = 0;
  }

  private void decode(BackwardBits in, int from, int to) throws IOException {
    byte[] out = bytes;
    for (int i = from; i < to; i++) {
      int entry = code[in.peek(codeBits)];
      out[i] = (byte) entry;
      in.skip(entry >> 8);
    }
    require(in.left() == 0, "a stream of literals has the wrong length");
  }

  /** A symbol of weight w takes 2^(w-1) entries, and the last has what is left of a power of 2. */
  private void readCode(ByteBuffer in) throws IOException {
    int[] weights = new int[256];
    int given = readWeights(in, weights);
    int total = 0;
    for (int symbol = 0; symbol < given; symbol++) {
      total += (1 << weights[symbol]) >> 1;
    }
    codeBits = log2(total) + 1;
    int rest = (1 << codeBits) - total;
    require(
        total > 0 && codeBits <= LONGEST_CODE_BITS && Integer.bitCount(rest) == 1,
        "a Huffman code is not whole");
    weights[given] = log2(rest) + 1;
    code = new short[1 << codeBits];
    for (int weight = 1, at = 0; weight <= codeBits; weight++) {
      for (int symbol = 0; symbol <= given; symbol++) {
        if (weights[symbol] == weight) {
          int end = at + (1 << (weight - 1));
          Arrays.fill(code, at, end, (short) ((codeBits + 1 - weight) << 8 | symbol));
          at = end;
        }
      }
    }
  }

  private static int readWeights(ByteBuffer in, int[] weights) throws IOException {
    int header = (int) unsigned(in, 1);
    if (header >= 128) {
      ByteBuffer pairs = take(in, (header - 126) / 2);
      for (int i = 0; i < header - 127; i++) {
        weights[i] = pairs.get(i / 2) >> (i % 2 == 0 ? 4 : 0) & 15;
      }
      return header - 127;
    }
    ByteBuffer coded = take(in, header);
    StateTable table = StateTable.read(coded, 6, LONGEST_CODE_BITS + 2);
    var bits = new BackwardBits(coded, coded.remaining());
    int[] states = {table.first(bits), table.first(bits)};
    int given = 0;
    for (; bits.left() >= 0; given++) {
      weights[given] = table.symbol(states[given % 2]);
      states[given % 2] = table.next(states[given % 2], bits);
    }
    weights[given] = table.symbol(states[given % 2]);
    return given + 1;
  }
}
