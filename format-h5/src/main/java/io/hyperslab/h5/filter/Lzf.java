package io.hyperslab.h5.filter;

import com.ning.compress.lzf.LZFEncoder;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** h5py's LZF filter: each chunk is one bare LZF block. */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Lzf implements Codec {
  private static final int LONG_MATCH = 7;
  private static final int LONGEST_LITERALS = 32;

  @Override
  public int id() {
    return Filter.LZF;
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return true;
  }

  /**
   * The library frames each 64 KiB as {@code "ZV" isCompressed:1 size:2 [plainSize:2]}. Without
   * that the blocks join up, if one that it left plain becomes runs of literals.
   */
  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    var framed = ByteBuffer.wrap(LZFEncoder.safeEncode(source.array(), 0, source.limit()));
    while (framed.hasRemaining()) {
      boolean compressed = framed.get(framed.position() + 2) != 0;
      int left = framed.getChar(framed.position() + 3);
      framed.position(framed.position() + (compressed ? 7 : 5));
      while (left > 0) {
        int run = compressed ? left : Math.min(left, LONGEST_LITERALS);
        if (!compressed) {
          target.put((byte) (run - 1));
        }
        target.put(framed.array(), framed.position(), run);
        framed.position(framed.position() + run);
        left -= run;
      }
    }
    return target.position();
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    int sizeBytes = Codecs.fitting(decodedBytes(source), target);
    new VanillaChunkDecoder()
        .decodeChunk(source.array(), 0, source.limit(), target.array(), 0, sizeBytes);
    return sizeBytes;
  }

  /** Adds up the runs, since the library needs the exact size and the block does not store it. */
  private static long decodedBytes(ByteBuffer block) {
    long sizeBytes = 0;
    for (int at = 0; at < block.limit(); ) {
      int control = block.get(at++) & 0xff;
      int match = control >>> 5;
      if (match == 0) {
        sizeBytes += control + 1;
        at += control + 1;
      } else {
        sizeBytes += match + 2 + (match == LONG_MATCH ? block.get(at++) & 0xff : 0);
        at++;
      }
    }
    return sizeBytes;
  }
}
