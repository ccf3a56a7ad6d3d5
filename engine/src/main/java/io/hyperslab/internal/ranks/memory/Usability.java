package io.hyperslab.internal.ranks.memory;

import io.hyperslab.pack.Slab;

/** Refuses a buffer that this thread cannot use, before a call sends anything. */
public final class Usability {
  private Usability() {}

  /** Refuses memory that is freed, or confined to another thread. */
  public static void requireReadable(Slab slab) {
    if (!slab.isAlive()) {
      throw new IllegalStateException("the buffer's memory has been freed");
    }
    if (!slab.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the buffer is confined to another thread");
    }
  }

  /** Also refuses memory that is read-only, or that overlaps itself. */
  public static void requireWritable(Slab slab) {
    requireReadable(slab);
    if (slab.isReadOnly() && slab.sizeBytes() > 0) {
      throw new IllegalArgumentException("the target is read-only");
    }
    requireDistinct(slab);
  }

  /** Refuses a target in which two values would land on one byte. */
  public static void requireDistinct(Slab target) {
    if (target.overlapsItself()) {
      throw new IllegalArgumentException("parts of the target overlap each other");
    }
  }
}
