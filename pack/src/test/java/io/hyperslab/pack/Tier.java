package io.hyperslab.pack;

import io.hyperslab.pack.kernel.KernelCache;
import io.hyperslab.pack.kernel.KernelTiers;

/** Tunings that put every layout on one tier at once, whatever the processor. */
enum Tier {
  BULK(new KernelTiers(KernelTiers.NEVER, 0, false)),
  SCALAR(new KernelTiers(0, 0, false)),
  VECTOR_128(new KernelTiers(0, 16, false)),
  VECTOR_256(new KernelTiers(0, 32, false)),
  VECTOR_512(new KernelTiers(0, 64, false)),
  /** Changes between bulk copies and a kernel that challenges them in the middle of calls. */
  WARMING(new KernelTiers(40, KernelTiers.PREFERRED, true));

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
