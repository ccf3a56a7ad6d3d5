package io.hyperslab.h5.filter;

import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the decoder of a filter. A library is loaded only when a chunk needs it. */
final class Codecs {
  private Codecs() {}

  static @Nullable Codec find(int id) {
    return switch (id) {
      case Filter.DEFLATE -> new Deflate();
      case Filter.SHUFFLE -> new Shuffle();
      case Filter.FLETCHER32 -> null;
      case Filter.SZIP -> new Szip();
      case Filter.NBIT -> new NBit();
      case Filter.SCALE_OFFSET -> new ScaleOffset();
      case Filter.LZF -> new Lzf();
      case Filter.LZ4 -> new Lz4();
      case Filter.ZSTANDARD -> new Zstandard();
      default -> Registered.BY_ID.get(id);
    };
  }

  /** Returns a size that encoded data announces, if the chunk has room for it. */
  static int fitting(long sizeBytes, ByteBuffer target) throws IOException {
    if (sizeBytes < 0 || sizeBytes > target.limit()) {
      throw overflow(target);
    }
    return (int) sizeBytes;
  }

  static IOException overflow(ByteBuffer target) {
    return new IOException("it expands past the " + target.limit() + " bytes that a chunk holds");
  }

  private static final class Registered {
    static final Map<Integer, Codec> BY_ID = new HashMap<>();

    static {
      for (Codec codec : ServiceLoader.load(Codec.class)) {
        BY_ID.putIfAbsent(codec.id(), codec);
      }
    }

    private Registered() {}
  }
}
