package io.hyperslab.pack;

import io.hyperslab.pack.kernel.KernelCache;
import io.hyperslab.pack.kernel.Tuning;

/** Tunings that put every layout on one tier at once, whatever the processor. */
enum Tier {
  BULK(new Tuning(Tuning.NEVER, 0, false)),
  SCALAR(new Tuning(0, 0, false)),
  VECTOR_128(new Tuning(0, 16, false)),
  VECTOR_256(new Tuning(0, 32, false)),
  VECTOR_512(new Tuning(0, 64, false)),
  /** Changes between bulk copies and a kernel that challenges them in the middle of calls. */
  WARMING(new Tuning(40, Tuning.PREFERRED, true));

  private final Tuning tuning;

  Tier(Tuning tuning) {
    this.tuning = tuning;
  }

  int vectorBits() {
    return Math.max(0, tuning.vectorBytes()) * Byte.SIZE;
  }

  /** Runs code whose datatypes get this tier. */
  void run(Runnable code) {
    KernelCache.reset(tuning);
    try {
      code.run();
    } finally {
      KernelCache.reset(Tuning.standard());
    }
  }
}
