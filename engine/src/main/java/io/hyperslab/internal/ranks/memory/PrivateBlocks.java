package io.hyperslab.internal.ranks.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.IdentityHashMap;

/** Allocations that no other process can map. */
final class PrivateBlocks {
  private static final long PAGE_BYTES = 4096;

  private final IdentityHashMap<MemorySegment, Arena> arenas = new IdentityHashMap<>(2);

  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: it ends with the block.
  MemorySegment allocate(long bytes) {
    Arena arena = Arena.ofShared();
    MemorySegment memory = arena.allocate(bytes, bytes < PAGE_BYTES ? 64 : PAGE_BYTES);
    arenas.put(memory, arena);
    return memory;
  }

  PeerMemory.Freed free(MemorySegment memory) {
    requireNonNull(arenas.get(memory)).close();
    arenas.remove(memory);
    return new PeerMemory.Freed(0, new BitSet());
  }

  void close() {
    arenas.values().forEach(Arena::close);
    arenas.clear();
  }
}
