package io.hyperslab.tests.copy;

import io.hyperslab.h5.codec.Codec;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A filter that changes nothing, and counts the chunks that it decodes. */
public final class CountingCodec implements Codec {
  static final int ID = 411;
  static final AtomicLong DECODED = new AtomicLong();

  @Override
  public int id() {
    return ID;
  }

  @Override
  public int decode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    DECODED.incrementAndGet();
    return target.put(source).position();
  }

  @Override
  public boolean canEncode(List<Integer> parameters) {
    return true;
  }

  @Override
  public int encode(List<Integer> parameters, ByteBuffer source, ByteBuffer target) {
    return target.put(source).position();
  }
}
