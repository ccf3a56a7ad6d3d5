package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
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

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return !parameters.isEmpty() && parameters.getFirst() >= 0 && parameters.getFirst() <= 9;
  }

  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    try (var deflater = new Deflater(parameters.getFirst())) {
      deflater.setInput(source);
      deflater.finish();
      while (!deflater.finished()) {
        if (!target.hasRemaining()) {
          throw new IOException("a deflated chunk must be under 2 GiB");
        }
        deflater.deflate(target);
      }
      return target.position();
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
