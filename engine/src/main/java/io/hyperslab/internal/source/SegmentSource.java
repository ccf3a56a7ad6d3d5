package io.hyperslab.internal.source;

import io.hyperslab.source.ByteSource;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** A file in memory, which stays the caller's. */
public record SegmentSource(MemorySegment bytes) implements ByteSource {
  @Override
  public String name() {
    return "memory";
  }

  @Override
  public long sizeBytes() {
    return bytes.byteSize();
  }

  @Override
  public void read(long offsetBytes, ByteBuffer target) {
    MemorySegment.copy(bytes, offsetBytes, MemorySegment.ofBuffer(target), 0, target.remaining());
    target.position(target.limit());
  }
}
