package io.hyperslab.tests.h5read;

import io.hyperslab.h5.codec.Codec;
import java.nio.ByteBuffer;
import java.util.List;

/** A user's own filter, registered through META-INF/services. */
public final class XorCodec implements Codec {
  @Override
  public int id() {
    return 300;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    while (source.hasRemaining()) {
      target.put((byte) (source.get() ^ parameters.getFirst()));
    }
    return target.position();
  }
}
