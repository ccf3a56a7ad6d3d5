package io.hyperslab.h5.filter.zstd;

import static io.hyperslab.h5.filter.zstd.FrameDecoder.BLOCK_BYTES;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Makes the frames that {@link FrameDecoder} reads. It takes the first match that a table of hashes
 * offers, much as libzstd's level 1 does.
 */
public final class FrameEncoder {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** In shuffled numbers a shorter match costs more than its bytes do in a Huffman code. */
  private static final int SHORTEST_MATCH = 6;

  private static final int UNMATCHED_BITS = Long.SIZE - Byte.SIZE * SHORTEST_MATCH;
  private static final int FURTHEST_MATCH = 1 << 23;
  private static final int FOUR_BYTE_SIZE = 2 << 6;

  private final byte[] source;
  private final int hashBits;

  /** For each hash, the last place that had it. */
  private final int[] places;

  private final byte[] literals;
  private final MatchEncoder matches;
  private final byte[] block;

  private FrameEncoder(byte[] source, int sizeBytes) {
    this.source = source;
    int blockBytes = Math.min(sizeBytes, BLOCK_BYTES);
    hashBits = Math.clamp(FrameDecoder.log2(sizeBytes), 6, 15);
    places = new int[1 << hashBits];
    literals = new byte[blockBytes];
    matches = new MatchEncoder(blockBytes / SHORTEST_MATCH);
    block = new byte[2 * blockBytes + 1024];
  }

  /**
   * Encodes the start of an array, and returns the frame's size.
   *
   * @param target has room for the source, 3 bytes for each 128 KiB of it, and 32 more
   */
  public static int encode(byte[] source, int sizeBytes, byte[] target) {
    var encoder = new FrameEncoder(source, sizeBytes);
    var out = new BitWriter(target);
    out.write(FrameDecoder.MAGIC, 32);
    out.write(FOUR_BYTE_SIZE | FrameDecoder.SINGLE_SEGMENT, 8);
    out.write(sizeBytes, 32);
    int from = 0;
    do {
      int plainBytes = Math.min(BLOCK_BYTES, sizeBytes - from);
      int codedBytes = encoder.compress(from, from + plainBytes);
      boolean shrinks = codedBytes < plainBytes;
      int storedBytes = Math.min(codedBytes, plainBytes);
      out.write(
          storedBytes << 3 | (shrinks ? 2 << 1 : 0) | (from + plainBytes == sizeBytes ? 1 : 0), 24);
      out.copy(shrinks ? encoder.block : source, shrinks ? 0 : from, storedBytes);
      from += plainBytes;
    } while (from < sizeBytes);
    return out.position();
  }

  /** Fills {@link #block}, and returns its size. Long strides cross what does not match. */
  private int compress(int from, int to) {
    int literalCount = 0;
    int anchor = from;
    for (int at = from; at <= to - Long.BYTES; ) {
      long head = head(at);
      int hash = (int) ((head * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - hashBits));
      int offset = at - places[hash];
      places[hash] = at;
      if (offset == 0 || offset > FURTHEST_MATCH || head(at - offset) != head) {
        at += Math.min(to - at, 1 + ((at - anchor) >> 7));
        continue;
      }
      int differs = Arrays.mismatch(source, at, to, source, at - offset, to - offset);
      int end = differs < 0 ? to : at + differs;
      while (at > anchor && at > offset && source[at - 1] == source[at - 1 - offset]) {
        at--;
      }
      System.arraycopy(source, anchor, literals, literalCount, at - anchor);
      literalCount += at - anchor;
      matches.add(at - anchor, offset, end - at);
      anchor = end;
      at = end;
    }
    System.arraycopy(source, anchor, literals, literalCount, to - anchor);
    var out = new BitWriter(block);
    LiteralEncoder.write(literals, literalCount + to - anchor, out);
    matches.flush(out);
    return out.position();
  }

  private long head(int at) {
    return (long) WORD.get(source, at) << UNMATCHED_BITS;
  }
}
