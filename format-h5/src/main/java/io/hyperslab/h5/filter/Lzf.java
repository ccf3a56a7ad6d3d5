package io.hyperslab.h5.filter;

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

  @Override
  public int id() {
    return Filter.LZF;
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
