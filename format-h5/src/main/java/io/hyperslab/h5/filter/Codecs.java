package io.hyperslab.h5.filter;

import io.airlift.compress.v3.Compressor;
import io.hyperslab.h5.codec.Codec;
import io.hyperslab.schema.Filter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the codec of a filter. A library is loaded only when a chunk needs it. */
final class Codecs {
  /** Whether the libraries in aircompressor's jar may be loaded, which then prints no warning. */
  static final boolean MAY_LOAD_NATIVE =
      !Boolean.getBoolean("hyperslab.portable")
          && Compressor.class.getModule().isNativeAccessEnabled();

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
      throw overflow(target.limit());
    }
    return (int) sizeBytes;
  }

  static IOException overflow(int roomBytes) {
    return new IOException("it expands past the " + roomBytes + " bytes that a chunk holds");
  }

  static void require(boolean holds, String problem) throws IOException {
    if (!holds) {
      throw new IOException(problem);
    }
  }

  private static final class Registered {
    static final Map<Integer, Codec> BY_ID = new HashMap<>();

    static {
      for (Codec codec : ServiceLoader.load(Codec.class)) {
        BY_ID.putIfAbsent(codec.id(), codec);
      }
      // A program's own codec for one of these goes first, since it may also encode.
      for (Codec codec : List.of(new Blosc(), new BitShuffle(), new Bzip2())) {
        BY_ID.putIfAbsent(codec.id(), codec);
      }
    }

    private Registered() {}
  }
}
