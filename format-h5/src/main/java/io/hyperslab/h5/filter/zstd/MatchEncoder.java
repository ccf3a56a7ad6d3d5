package io.hyperslab.h5.filter.zstd;

import static io.hyperslab.h5.filter.zstd.FrameDecoder.log2;

import java.util.Arrays;

/** Collects a block's sequences, and writes the section that {@link Matches} reads. */
final class MatchEncoder {
  private static final int CONSTANT = 1;
  private static final int DESCRIBED = 2;

  private final int[] literalLengths;
  private final int[] matchLengths;
  private final int[] offsetValues;
  private final byte[] literalCodes;
  private final byte[] matchCodes;
  private final byte[] offsetCodes;
  private int count;

  /** Makes room for so many sequences in a block, which must be under 32,512. */
  MatchEncoder(int most) {
    literalLengths = new int[most];
    matchLengths = new int[most];
    offsetValues = new int[most];
    literalCodes = new byte[most];
    matchCodes = new byte[most];
    offsetCodes = new byte[most];
  }

  /** Adds a sequence. It never names a recent offset, so no block depends on another's form. */
  void add(int literalBytes, int offset, int matchBytes) {
    literalLengths[count] = literalBytes;
    matchLengths[count] = matchBytes;
    offsetValues[count] = offset + 3;
    literalCodes[count] = code(Matches.LITERAL_BASES, literalBytes);
    matchCodes[count] = code(Matches.MATCH_BASES, matchBytes);
    offsetCodes[count++] = (byte) log2(offset + 3);
  }

  private static byte code(int[] bases, int length) {
    int found = length - bases[0] < 16 ? length - bases[0] : Arrays.binarySearch(bases, length);
    return (byte) (found < 0 ? -found - 2 : found);
  }

  /** Writes the sequences, and forgets them. */
  void flush(BitWriter out) {
    if (count >= 128) {
      out.write(128 + (count >> 8), 8);
    }
    out.write(count & 0xff, 8);
    if (count == 0) {
      return;
    }
    var literals = new StateEncoder(literalCodes, count, Matches.LITERAL_BITS.length, 9);
    var offsets = new StateEncoder(offsetCodes, count, Matches.OFFSET_CODES, 8);
    var matches = new StateEncoder(matchCodes, count, Matches.MATCH_BITS.length, 9);
    out.write(mode(literals) << 6 | mode(offsets) << 4 | mode(matches) << 2, 8);
    describe(literals, literalCodes, out);
    describe(offsets, offsetCodes, out);
    describe(matches, matchCodes, out);
    int literalState = literals.last(literalCodes[count - 1]);
    int offsetState = offsets.last(offsetCodes[count - 1]);
    int matchState = matches.last(matchCodes[count - 1]);
    for (int i = count - 1; i >= 0; i--) {
      int literal = literalCodes[i];
      int match = matchCodes[i];
      if (i < count - 1) {
        offsetState = offsets.before(offsetState, offsetCodes[i], out);
        matchState = matches.before(matchState, match, out);
        literalState = literals.before(literalState, literal, out);
      }
      out.write(literalLengths[i] - Matches.LITERAL_BASES[literal], Matches.LITERAL_BITS[literal]);
      out.write(matchLengths[i] - Matches.MATCH_BASES[match], Matches.MATCH_BITS[match]);
      out.write(offsetValues[i] - (1 << offsetCodes[i]), offsetCodes[i]);
    }
    matches.first(matchState, out);
    offsets.first(offsetState, out);
    literals.first(literalState, out);
    out.close();
    count = 0;
  }

  private static int mode(StateEncoder table) {
    return table.isConstant() ? CONSTANT : DESCRIBED;
  }

  private static void describe(StateEncoder table, byte[] codes, BitWriter out) {
    if (table.isConstant()) {
      out.write(codes[0], 8);
    } else {
      table.describe(out);
    }
  }
}
