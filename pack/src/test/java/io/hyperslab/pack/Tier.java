package io.hyperslab.pack;

import io.hyperslab.pack.kernel.KernelCache;
import io.hyperslab.pack.kernel.KernelTiers;

/** Tunings that put every layout on one tier at once, whatever the processor. */
enum Tier {
  BULK(new KernelTiers(KernelTiers.NEVER, 0, 0)),
  SCALAR(new KernelTiers(0, 0, 0)),
  VECTOR_128(new KernelTiers(0, 0, 16)),
  VECTOR_256(new KernelTiers(0, 0, 32)),
  VECTOR_512(new KernelTiers(0, 0, 64)),
  /** Changes between bulk copies and the lessons of a kernel in the middle of calls. */
  WARMING(new KernelTiers(400, 20, KernelTiers.PREFERRED));

  private final KernelTiers tuning;

  Tier(KernelTiers tuning) {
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
      KernelCache.reset(KernelTiers.standard());
    }
  }
}
