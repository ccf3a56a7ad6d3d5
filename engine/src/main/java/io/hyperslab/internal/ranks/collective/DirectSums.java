package io.hyperslab.internal.ranks.collective;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Adds long runs of 8-byte numbers where they lie. Such a sum waits for memory, and one pass over
 * all three buffers waits less than the copies to and from {@link Lanes}.
 */
final class DirectSums {
  /** Less than this stays in cache, where the lanes' vector loops win. */
  static final long LEAST_BYTES = 64 * 1024;

  private static final int STEP_BYTES = 8192;

  private DirectSums() {}

  /** A slab's memory, if it is one run off the heap. */
  static @Nullable MemorySegment runOf(Slab slab) {
    return slab.contiguous().filter(MemorySegment::isNative).orElse(null);
  }

  /** Adds slabs of one size, unless their layouts do not suit. The result may be either term. */
  static boolean add(Primitive element, Slab left, Slab right, Slab result) {
    MemorySegment a = runOf(left);
    MemorySegment b = runOf(right);
    MemorySegment sum = runOf(result);
    // Loops that have seen mappings too are compiled to code eight times as slow.
    if (a == null || b == null || sum == null || a.isMapped() || b.isMapped() || sum.isMapped()) {
      return false;
    }
    // Short calls get the loops compiled early.
    for (long at = 0; at < sum.byteSize(); at += STEP_BYTES) {
      long endByte = Math.min(at + STEP_BYTES, sum.byteSize());
      if (element == Primitive.FLOAT64) {
        addDoubles(a, b, sum, at, endByte);
      } else {
        addLongs(a, b, sum, at, endByte);
      }
    }
    return true;
  }

  private static void addDoubles(
      MemorySegment a, MemorySegment b, MemorySegment sum, long fromByte, long endByte) {
    int count = (int) (endByte - fromByte) / Double.BYTES;
    for (int i = 0; i < count; i++) {
      long at = fromByte + (long) i * Double.BYTES;
      sum.set(
          JAVA_DOUBLE_UNALIGNED,
          at,
          a.get(JAVA_DOUBLE_UNALIGNED, at) + b.get(JAVA_DOUBLE_UNALIGNED, at));
    }
  }

  private static void addLongs(
      MemorySegment a, MemorySegment b, MemorySegment sum, long fromByte, long endByte) {
    int count = (int) (endByte - fromByte) / Long.BYTES;
    for (int i = 0; i < count; i++) {
      long at = fromByte + (long) i * Long.BYTES;
      sum.set(
          JAVA_LONG_UNALIGNED, at, a.get(JAVA_LONG_UNALIGNED, at) + b.get(JAVA_LONG_UNALIGNED, at));
    }
  }
}
