package io.hyperslab.internal.ranks.memory;

import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** Room for one call, which stands in for one side of a transfer in place. */
public record SpareBuffer(Slab slab, @Nullable Arena arena) implements AutoCloseable {
  /** Closing an arena that other threads may read costs about as much as copying this. */
  private static final int HEAP_BYTES = 256 * 1024;

  /** Room for this many bytes. */
  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: close() ends it.
  public static SpareBuffer of(long bytes) {
    if (bytes <= HEAP_BYTES) {
      return new SpareBuffer(Slab.of(new byte[(int) bytes]), null);
    }
    Arena arena = Arena.ofShared();
    return new SpareBuffer(Slab.of(arena.allocate(bytes, Long.BYTES)), arena);
  }

  /** A copy of a slab's packed stream. */
  public static SpareBuffer copyOf(Slab source) {
    SpareBuffer copy = of(source.sizeBytes());
    Slab.copy(source, copy.slab);
    return copy;
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
    }
  }
}
