package io.hyperslab.h5.filter.zstd;

import static io.hyperslab.h5.filter.zstd.FrameDecoder.require;
import static io.hyperslab.h5.filter.zstd.FrameDecoder.unsigned;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The second section of a block: sequences of some literals and then a copy of earlier output. The
 * tables of numbers are those of RFC 8878, one digit of base 36 each, and "-" for -1.
 */
final class Matches {
  static final int[] LITERAL_BITS = digits("0".repeat(16) + "1111223346789abcdefg");
  static final int[] MATCH_BITS = digits("0".repeat(32) + "11112233445789abcdefg");
  static final int[] LITERAL_BASES = bases(0, LITERAL_BITS);
  static final int[] MATCH_BASES = bases(3, MATCH_BITS);
  private static final StateTable USUAL_LITERALS =
      new StateTable(6, digits("43222222222221112222222223211111----"));
  private static final StateTable USUAL_OFFSETS =
      new StateTable(5, digits("111111222" + "1".repeat(15) + "-----"));
  private static final StateTable USUAL_MATCHES =
      new StateTable(6, digits("143222222" + "1".repeat(37) + "-------"));

  /** A larger offset would lie before any array. */
  static final int OFFSET_CODES = 31;

  private final byte[] target;
  private final int frameStart;
  private final int limit;
  private final int[] recentOffsets = {1, 4, 8};
  private final @Nullable StateTable[] lastTables = new StateTable[3];

  /** Serves one frame, whose output begins at {@code frameStart}. */
  Matches(byte[] target, int frameStart, int limit) {
    this.target = target;
    this.frameStart = frameStart;
    this.limit = limit;
  }

  /** Carries out a block's sequences from a place in the output, and returns where they end. */
  int run(ByteBuffer in, Literals literals, int from) throws IOException {
    int count = (int) unsigned(in, 1);
    if (count >= 128) {
      count =
          (int) (count == 255 ? unsigned(in, 2) + 0x7f00 : (count - 128) * 256L + unsigned(in, 1));
    }
    int at = count == 0 ? from : run(in, literals, from, count);
    int rest = literals.remaining();
    FrameDecoder.requireRoom(rest, at, limit);
    literals.copy(target, at, rest);
    return at + rest;
  }

  private int run(ByteBuffer in, Literals literals, int from, int count) throws IOException {
    int modes = in.get();
    StateTable lengths = table(in, 0, modes >> 6 & 3, USUAL_LITERALS, 9, LITERAL_BITS.length);
    StateTable offsets = table(in, 1, modes >> 4 & 3, USUAL_OFFSETS, 8, OFFSET_CODES);
    StateTable matches = table(in, 2, modes >> 2 & 3, USUAL_MATCHES, 9, MATCH_BITS.length);
    var bits = new BackwardBits(in, in.remaining());
    int lengthState = lengths.first(bits);
    int offsetState = offsets.first(bits);
    int matchState = matches.first(bits);
    int at = from;
    for (int left = count; left > 0; left--) {
      int offsetCode = offsets.symbol(offsetState);
      int offsetValue = (1 << offsetCode) + bits.read(offsetCode);
      int matchCode = matches.symbol(matchState);
      int matchBytes = MATCH_BASES[matchCode] + bits.read(MATCH_BITS[matchCode]);
      int lengthCode = lengths.symbol(lengthState);
      int literalBytes = LITERAL_BASES[lengthCode] + bits.read(LITERAL_BITS[lengthCode]);
      if (left > 1) {
        lengthState = lengths.next(lengthState, bits);
        matchState = matches.next(matchState, bits);
        offsetState = offsets.next(offsetState, bits);
      }
      FrameDecoder.requireRoom(literalBytes + matchBytes, at, limit);
      literals.copy(target, at, literalBytes);
      at += literalBytes;
      repeat(at, offset(offsetValue, literalBytes == 0), matchBytes);
      at += matchBytes;
    }
    require(bits.left() == 0, "a stream of sequences has the wrong length");
    return at;
  }

  /**
   * Values 1 to 3 name recent offsets; after no literals they skip the latest, which cannot recur.
   */
  private int offset(int value, boolean noLiterals) {
    int recent = value > 3 ? 4 : value - (noLiterals ? 0 : 1);
    int offset =
        recent == 4 ? value - 3 : recent == 3 ? recentOffsets[0] - 1 : recentOffsets[recent];
    for (int i = Math.min(recent, 2); i > 0; i--) {
      recentOffsets[i] = recentOffsets[i - 1];
    }
    recentOffsets[0] = offset;
    return offset;
  }

  /** A match may run into its own output, which then repeats. */
  private void repeat(int at, int offset, int length) throws IOException {
    require(offset > 0 && offset <= at - frameStart, "a match lies before the data");
    for (int done = 0; done < length; ) {
      int step = Math.min(offset + done, length - done);
      System.arraycopy(target, at - offset, target, at + done, step);
      done += step;
    }
  }

  private StateTable table(
      ByteBuffer in, int slot, int mode, StateTable usual, int mostLog, int symbols)
      throws IOException {
    StateTable table =
        switch (mode) {
          case 0 -> usual;
          case 1 -> {
            int symbol = (int) unsigned(in, 1);
            require(symbol < symbols, "a sequence has an unknown code");
            yield StateTable.of(symbol);
          }
          case 2 -> StateTable.read(in, mostLog, symbols);
          default -> lastTables[slot];
        };
    if (table == null) {
      throw new IOException("sequences repeat a table that was never given");
    }
    lastTables[slot] = table;
    return table;
  }

  private static int[] digits(String text) {
    return text.chars().map(digit -> Character.digit(digit, 36)).toArray();
  }

  private static int[] bases(int first, int[] extraBits) {
    int[] bases = new int[extraBits.length];
    bases[0] = first;
    for (int code = 1; code < bases.length; code++) {
      bases[code] = bases[code - 1] + (1 << extraBits[code - 1]);
    }
    return bases;
  }
}
