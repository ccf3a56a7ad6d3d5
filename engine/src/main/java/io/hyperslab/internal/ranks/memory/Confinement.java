package io.hyperslab.internal.ranks.memory;

import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;

/** Tells memory that only one thread may touch. */
public final class Confinement {
  // Never started, so it owns nothing.
  private static final Thread STRANGER = new Thread(null, () -> {}, "stranger", 0, false);

  private Confinement() {}

  /** Whether any part of the slab belongs to a confined arena. */
  public static boolean isConfined(Slab slab) {
    return !slab.isAccessibleBy(STRANGER);
  }

  /** Whether the memory belongs to a confined arena. */
  public static boolean isConfined(MemorySegment memory) {
    return !memory.isAccessibleBy(STRANGER);
  }
}
