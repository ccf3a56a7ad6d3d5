package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;

/** Where an operation's data lies in the target's memory: {@code count} items from an offset. */
public record TargetLayout(long offsetBytes, Datatype type, long count) {
  /** One item of the type, or as many of a primitive as match the origin's data. */
  public static TargetLayout matching(Slab origin, long offsetBytes, Datatype type) {
    long count = type instanceof Primitive ? origin.sizeBytes() / type.sizeBytes() : 1;
    TargetLayout placement = new TargetLayout(offsetBytes, type, count);
    placement.requireMatch(origin);
    return placement;
  }

  /** Refuses data of another size, or of another primitive unless one side is untyped. */
  public void requireMatch(Slab origin) {
    if (origin.sizeBytes() != sizeBytes()) {
      throw new IllegalArgumentException(
          "the buffer holds %d bytes, but the target's type %s holds %d"
              .formatted(origin.sizeBytes(), type, type.sizeBytes()));
    }
    Primitive ours = origin.primitive().orElse(Primitive.BYTE);
    Primitive theirs = type.primitive().orElse(Primitive.BYTE);
    if (ours != theirs && ours != Primitive.BYTE && theirs != Primitive.BYTE && sizeBytes() > 0) {
      throw new IllegalArgumentException(
          "the buffer holds %s, but the target's type holds %s; a window does not convert"
              .formatted(ours, theirs));
    }
  }

  /** The length of the data's packed stream. */
  public long sizeBytes() {
    return type.packedSizeBytes(count);
  }

  /** Refuses data that would lie outside a rank's memory of this size. */
  void requireWithin(int rank, long windowBytes) {
    if (sizeBytes() == 0) {
      return;
    }
    long spanBytes = count == 1 ? type.trueExtentBytes() : sizeBytes();
    long lowerBytes = type.trueLowerBoundBytes();
    long firstByte = offsetBytes + lowerBytes;
    boolean overflowed = ((offsetBytes ^ firstByte) & (lowerBytes ^ firstByte)) < 0;
    if (overflowed || firstByte < 0 || firstByte > windowBytes - spanBytes) {
      throw new IndexOutOfBoundsException(
          "at offset %d, data that spans %d bytes from displacement %d lies outside the %d bytes that rank %d exposes"
              .formatted(offsetBytes, spanBytes, lowerBytes, windowBytes, rank));
    }
  }

  Slab over(MemorySegment memory) {
    return type.over(memory, offsetBytes, count);
  }
}
