package io.hyperslab.pack.kernel;

import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds kernels by layout, so that a datatype built a moment ago inherits a hot one. */
public final class KernelCache {
  /** The most entries held. Dropped kernels are unloaded once no datatype refers to them. */
  public static final int CAPACITY = 1024;

  private static final ConcurrentHashMap<KernelKey, TieredKernel> KERNELS =
      new ConcurrentHashMap<>();
  private static final @Nullable Site[] ROWS = new Site[256];
  private static volatile KernelTiers tuning = KernelTiers.standard();

  private KernelCache() {}

  /** Forgets all kernels, and tunes those of datatypes built from now on. For tests. */
  public static void reset(KernelTiers newTuning) {
    tuning = newTuning;
    Arrays.fill(ROWS, null);
    KERNELS.clear();
  }

  /**
   * Returns the site of a loop that belongs to no one plan, without allocating if it is recent. Its
   * memory side is the source.
   */
  public static Site rows(
      long rowBytes, long sourceStrideBytes, long targetStrideBytes, int swapBytes) {
    long key = ((rowBytes * 1021 + sourceStrideBytes) * 1021 + targetStrideBytes) * 9 + swapBytes;
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> 56);
    Site site = ROWS[slot];
    if (site == null || !site.isRows(rowBytes, sourceStrideBytes, targetStrideBytes, swapBytes)) {
      site = new Site(Pattern.rows(rowBytes, sourceStrideBytes, targetStrideBytes, swapBytes));
      ROWS[slot] = site;
    }
    return site;
  }

  static TieredKernel find(KernelKey job) {
    TieredKernel known = KERNELS.get(job);
    return known != null ? known : enter(job);
  }

  private static synchronized TieredKernel enter(KernelKey job) {
    if (KERNELS.size() >= CAPACITY) {
      // Layouts that were used once or twice must not push out the ones that earned a kernel.
      KERNELS.values().removeIf(TieredKernel::isCold);
      if (KERNELS.size() > CAPACITY * 3 / 4) {
        KERNELS.clear();
      }
    }
    TieredKernel fresh = new TieredKernel(job, tuning);
    TieredKernel raced = KERNELS.putIfAbsent(job, fresh);
    return raced != null ? raced : fresh;
  }
}
