package io.hyperslab.bench.pack;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/**
 * The off-heap memory of the pack benchmark.
 *
 * @param header the two ints of the struct case, in an allocation of their own
 * @param memory what the layouts lie in
 * @param packed the contiguous side
 */
public record PackBuffers(MemorySegment header, MemorySegment memory, MemorySegment packed) {
  private static final int PAGE_BYTES = 4096;

  /** Allocates buffers that hold every layout, page-aligned as the peer's are, and fills them. */
  public static PackBuffers allocate(Arena arena) {
    var buffers =
        new PackBuffers(
            arena.allocate(Long.BYTES, Long.BYTES),
            arena.allocate(17 << 20, PAGE_BYTES),
            arena.allocate(2 << 20, PAGE_BYTES));
    buffers.scramble();
    return buffers;
  }

  /** Fills all three with the same random bytes on every call. */
  void scramble() {
    var random = new SplittableRandom(1);
    for (MemorySegment buffer : new MemorySegment[] {header, memory, packed}) {
      for (long at = 0; at < buffer.byteSize(); at += Long.BYTES) {
        buffer.set(JAVA_LONG, at, random.nextLong());
      }
    }
  }

  boolean holdsSameBytesAs(PackBuffers other) {
    return header.mismatch(other.header) < 0
        && memory.mismatch(other.memory) < 0
        && packed.mismatch(other.packed) < 0;
  }
}
