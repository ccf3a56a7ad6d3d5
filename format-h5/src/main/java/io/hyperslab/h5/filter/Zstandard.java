package io.hyperslab.h5.filter;

import io.airlift.compress.v3.zstd.ZstdJavaDecompressor;
import io.hyperslab.h5.codec.Codec;
import java.nio.ByteBuffer;
import java.util.List;

/** The Zstandard filter: each chunk is one frame. */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Zstandard implements Codec {
  @Override
  public int id() {
    return Filter.ZSTANDARD;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    return new ZstdJavaDecompressor()
        .decompress(source.array(), 0, source.limit(), target.array(), 0, target.limit());
  }
}
