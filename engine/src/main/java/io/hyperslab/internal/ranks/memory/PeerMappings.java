package io.hyperslab.internal.ranks.memory;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.ranks.transport.SharedSpace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The peers' shared blocks that this rank has mapped. */
final class PeerMappings {
  private final SharedSpace space;
  private final Map<Key, Mapping> mappings = new HashMap<>();

  private record Key(int peer, long blockId) {}

  private static final class Mapping {
    final Arena arena;
    final MemorySegment memory;
    int pins;

    Mapping(Arena arena, MemorySegment memory) {
      this.arena = arena;
      this.memory = memory;
    }
  }

  PeerMappings(SharedSpace space) {
    this.space = space;
  }

  /** The whole block, mapped on first use and kept until its owner frees it; null on failure. */
  @Nullable MemorySegment block(int peer, long blockId) {
    Mapping mapping = mappings.computeIfAbsent(new Key(peer, blockId), this::open);
    return mapping == null ? null : mapping.memory;
  }

  void pin(int peer, long blockId) {
    requireNonNull(mappings.get(new Key(peer, blockId))).pins++;
  }

  void unpin(int peer, long blockId) {
    Mapping mapping = mappings.get(new Key(peer, blockId));
    if (mapping != null && --mapping.pins == 0) {
      forget(peer, blockId);
    }
  }

  void forget(int peer, long blockId) {
    Mapping mapping = mappings.remove(new Key(peer, blockId));
    if (mapping != null) {
      mapping.arena.close();
    }
  }

  void close() {
    mappings.values().forEach(mapping -> mapping.arena.close());
    mappings.clear();
  }

  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: it ends with the mapping.
  private @Nullable Mapping open(Key key) {
    Arena arena = Arena.ofShared();
    try {
      return new Mapping(
          arena, SharedBlocks.map(SharedBlocks.file(space, key.peer, key.blockId), arena));
    } catch (IOException unreachable) {
      arena.close();
      return null;
    }
  }
}
