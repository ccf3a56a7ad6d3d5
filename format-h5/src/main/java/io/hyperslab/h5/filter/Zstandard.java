package io.hyperslab.h5.filter;

import io.airlift.compress.v3.zstd.ZstdNativeCompressor;
import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.h5.filter.zstd.FrameDecoder;
import io.hyperslab.h5.filter.zstd.FrameEncoder;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The Zstandard filter: each chunk is one frame. libzstd serves where native access is enabled, and
 * sees only arrays on the heap. Elsewhere the encoder has just one level.
 */
@SuppressWarnings("ByteBufferBackingArray") // a codec's buffers start where their arrays do
final class Zstandard implements Codec {
  private static final int USUAL_LEVEL = 3;

  /** Loads the library when a chunk needs it, and not when a pipeline is only looked at. */
  private static final class Library {
    static final boolean IS_LOADED = Codecs.MAY_LOAD_NATIVE && ZstdNativeDecompressor.isEnabled();

    private Library() {}
  }

  @Override
  public int id() {
    return Filter.ZSTANDARD;
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return true;
  }

  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    return Library.IS_LOADED
        ? new ZstdNativeCompressor(parameters.isEmpty() ? USUAL_LEVEL : parameters.getFirst())
            .compress(source.array(), 0, source.limit(), target.array(), 0, target.limit())
        : FrameEncoder.encode(source.array(), source.limit(), target.array());
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target)
      throws IOException {
    return expand(source.array(), 0, source.limit(), target.array(), 0, target.limit());
  }

  /** A {@link BlockDecoder}. */
  static int expand(byte[] source, int from, int sizeBytes, byte[] target, int at, int roomBytes)
      throws IOException {
    return Library.IS_LOADED
        ? new ZstdNativeDecompressor().decompress(source, from, sizeBytes, target, at, roomBytes)
        : FrameDecoder.decode(ByteBuffer.wrap(source, from, sizeBytes), target, at, roomBytes);
  }
}
