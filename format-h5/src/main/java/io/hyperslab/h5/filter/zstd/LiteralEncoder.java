package io.hyperslab.h5.filter.zstd;

import java.util.Arrays;

/** Writes the section that {@link Literals} reads. */
final class LiteralEncoder {
  /** Fewer bytes do not pay for a code. */
  private static final int FEWEST_CODED = 64;

  private static final int MOST_PLAIN_WEIGHTS = 128;

  private LiteralEncoder() {}

  static void write(byte[] bytes, int count, BitWriter out) {
    int[] counts = new int[256];
    for (int i = 0; i < count; i++) {
      counts[bytes[i] & 0xff]++;
    }
    int start = out.position();
    boolean repeated = count > 0 && counts[bytes[0] & 0xff] == count;
    if (repeated || count < FEWEST_CODED || !writeCoded(bytes, count, counts, out)) {
      out.seek(start);
      out.write(count << 4 | 3 << 2 | (repeated ? Literals.REPEATED : Literals.RAW), 24);
      out.copy(bytes, 0, repeated ? 1 : count);
    }
  }

  /** Writes four streams in a Huffman code, and tells whether that has saved anything. */
  private static boolean writeCoded(byte[] bytes, int count, int[] counts, BitWriter out) {
    int[] lengths = lengths(counts);
    int longest = 0;
    long totalBits = 0;
    for (int symbol = 0; symbol < 256; symbol++) {
      longest = Math.max(longest, lengths[symbol]);
      totalBits += (long) lengths[symbol] * counts[symbol];
    }
    int headerAt = out.position();
    out.write(0, 40);
    int start = out.position();
    if (totalBits / Byte.SIZE > count - count / 64 || !describe(lengths, longest, out)) {
      return false;
    }
    int[] codes = new int[256];
    for (int length = longest, at = 0; length > 0; length--) {
      for (int symbol = 0; symbol < 256; symbol++) {
        if (lengths[symbol] == length) {
          codes[symbol] = (at >> (longest - length)) << 4 | length;
          at += 1 << (longest - length);
        }
      }
    }
    int sizesAt = out.position();
    out.write(0, 48);
    for (int stream = 0, share = Math.ceilDiv(count, 4); stream < 4; stream++) {
      int streamAt = out.position();
      writeStream(bytes, stream * share, Math.min(count, (stream + 1) * share), codes, out);
      out.patch(sizesAt + 2 * stream, out.position() - streamAt, stream < 3 ? 2 : 0);
    }
    int sizeBytes = out.position() - start;
    out.patch(headerAt, (long) sizeBytes << 22 | count << 4 | 3 << 2 | Literals.NEW_CODE, 5);
    return sizeBytes < count;
  }

  /** Each of the codes is {@code bits:28 length:4}, and five fit in one write. */
  private static void writeStream(byte[] bytes, int from, int to, int[] codes, BitWriter out) {
    for (int i = to; i > from; ) {
      long bits = 0;
      int count = 0;
      for (int stop = Math.max(from, i - 5); i > stop; ) {
        int code = codes[bytes[--i] & 0xff];
        bits |= (long) (code >> 4) << count;
        count += code & 15;
      }
      out.write(bits, count);
    }
    out.close();
  }

  /**
   * Returns the lengths of a Huffman code. Rare symbols count for more until it is short enough.
   */
  private static int[] lengths(int[] counts) {
    long[] sorted = new long[256];
    int leaves = 0;
    for (int symbol = 0; symbol < 256; symbol++) {
      if (counts[symbol] > 0) {
        sorted[leaves++] = (long) counts[symbol] << 8 | symbol;
      }
    }
    Arrays.sort(sorted, 0, leaves);
    for (int floor = 1; ; floor *= 2) {
      int[] depths = depths(sorted, leaves, floor);
      int[] lengths = new int[256];
      int longest = 0;
      for (int leaf = 0; leaf < leaves; leaf++) {
        lengths[(int) sorted[leaf] & 0xff] = depths[leaf];
        longest = Math.max(longest, depths[leaf]);
      }
      if (longest <= Literals.LONGEST_CODE_BITS) {
        return lengths;
      }
    }
  }

  /** Joined nodes come in ascending order too, so the two lightest are at the heads of two runs. */
  private static int[] depths(long[] sorted, int leaves, int floor) {
    int[] sums = new int[2 * leaves - 1];
    int[] parents = new int[sums.length];
    for (int leaf = 0; leaf < leaves; leaf++) {
      sums[leaf] = Math.max(floor, (int) (sorted[leaf] >> 8));
    }
    for (int node = leaves, leaf = 0, joined = leaves; node < sums.length; node++) {
      for (int i = 0; i < 2; i++) {
        boolean isLeaf = leaf < leaves && (joined == node || sums[leaf] <= sums[joined]);
        int child = isLeaf ? leaf++ : joined++;
        sums[node] += sums[child];
        parents[child] = node;
      }
    }
    int[] depths = new int[sums.length];
    for (int node = depths.length - 2; node >= 0; node--) {
      depths[node] = depths[parents[node]] + 1;
    }
    return depths;
  }

  /** Writes the weights of all symbols before the last, if the format has a form for them. */
  private static boolean describe(int[] lengths, int longest, BitWriter out) {
    byte[] weights = new byte[256];
    int given = 0;
    for (int symbol = 0; symbol < 256; symbol++) {
      if (lengths[symbol] > 0) {
        weights[symbol] = (byte) (longest + 1 - lengths[symbol]);
        given = symbol;
      }
    }
    if (given <= MOST_PLAIN_WEIGHTS) {
      out.write(127 + given, 8);
      weights[given] = 0;
      for (int i = 0; i < given; i += 2) {
        out.write(weights[i] << 4 | weights[i + 1], 8);
      }
      return true;
    }
    var table = new StateEncoder(weights, given, Literals.LONGEST_CODE_BITS + 1, 6);
    if (table.isConstant()) {
      return false;
    }
    int sizeAt = out.position();
    out.write(0, 8);
    table.describe(out);
    int[] states = new int[2];
    for (int i = given - 1; i >= 0; i--) {
      states[i % 2] =
          i >= given - 2 ? table.last(weights[i]) : table.before(states[i % 2], weights[i], out);
    }
    table.first(states[1], out);
    table.first(states[0], out);
    out.close();
    int sizeBytes = out.position() - sizeAt - 1;
    out.patch(sizeAt, sizeBytes, 1);
    return sizeBytes < 128;
  }
}
