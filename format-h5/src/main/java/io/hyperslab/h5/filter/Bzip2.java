package io.hyperslab.h5.filter;

import io.airlift.compress.v3.bzip2.BZip2HadoopStreams;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** The bzip2 filter: each chunk is one stream. The library writes it at level 9 only. */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Bzip2 implements Codec {
  @Override
  public int id() {
    return Filter.BZIP2;
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return true;
  }

  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    var stream = new ByteArrayOutputStream();
    try (OutputStream out = new BZip2HadoopStreams().createOutputStream(stream)) {
      out.write(source.array(), 0, source.limit());
    }
    return target.put(stream.toByteArray()).position();
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    var stream = new ByteArrayInputStream(source.array(), 0, source.limit());
    try (InputStream in = new BZip2HadoopStreams().createInputStream(stream)) {
      int sizeBytes = in.readNBytes(target.array(), 0, target.limit());
      // Reading on also makes the library check the last block's sum.
      if (in.read() >= 0) {
        throw Codecs.overflow(target.limit());
      }
      return sizeBytes;
    }
  }
}
