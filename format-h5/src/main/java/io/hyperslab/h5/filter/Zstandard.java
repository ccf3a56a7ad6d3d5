package io.hyperslab.h5.filter;

import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.h5.filter.zstd.FrameDecoder;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The Zstandard filter: each chunk is one frame. libzstd decodes it where that prints no warning.
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Zstandard implements Codec {
  private static final boolean NATIVE =
      !Boolean.getBoolean("hyperslab.portable")
          && ZstdNativeDecompressor.class.getModule().isNativeAccessEnabled()
          && ZstdNativeDecompressor.isEnabled();

  @Override
  public int id() {
    return Filter.ZSTANDARD;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    return NATIVE
        ? new ZstdNativeDecompressor()
            .decompress(source.array(), 0, source.limit(), target.array(), 0, target.limit())
        : FrameDecoder.decode(source, target.array(), target.limit());
  }
}
