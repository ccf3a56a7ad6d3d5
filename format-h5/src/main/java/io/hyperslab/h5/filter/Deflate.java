package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** The deflate filter: each chunk is one zlib stream. */
final class Deflate implements Codec {
  @Override
  public int id() {
    return Filter.DEFLATE;
  }

  static void encode(ChunkBuffer chunk, int level) {
    // Above zlib's bound for any settings: an eighth and a sixty-fourth more, and its wrapper.
    long boundBytes = chunk.sizeBytes() + chunk.sizeBytes() / 7L + 64;
    byte[] target = chunk.spare((int) Math.min(boundBytes, Integer.MAX_VALUE - 16));
    try (var deflater = new Deflater(level)) {
      deflater.setInput(chunk.array(), 0, chunk.sizeBytes());
      deflater.finish();
      int sizeBytes = 0;
      while (!deflater.finished()) {
        if (sizeBytes == target.length) {
          throw new IllegalArgumentException("a deflated chunk must be under 2 GiB");
        }
        sizeBytes += deflater.deflate(target, sizeBytes, target.length - sizeBytes);
      }
      chunk.swap(sizeBytes);
    }
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    try (var inflater = new Inflater()) {
      inflater.setInput(source);
      inflater.inflate(target);
      if (!inflater.finished() && inflater.inflate(new byte[1]) > 0) {
        throw Codecs.overflow(target);
      }
      if (!inflater.finished()) {
        throw new IOException("the stream ends early");
      }
      return target.position();
    } catch (DataFormatException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
