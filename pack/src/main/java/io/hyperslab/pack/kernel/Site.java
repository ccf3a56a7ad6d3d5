package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One loop of one plan. It remembers the kernels it has used, so later calls look nothing up. */
public final class Site {
  /** The places of a pattern that is not listed. */
  @SuppressWarnings("MutablePublicArray") // empty
  public static final int[] NO_PLACES = {};

  private static final TieredKernel[] NONE = {};

  private final Pattern pattern;

  /** Has no initialiser, which a thread that meets this site in a race might not see. */
  private volatile TieredKernel @Nullable [] used;

  public Site(Pattern pattern) {
    this.pattern = pattern;
  }

  boolean isRows(long rowBytes, long memoryStrideBytes, long packedStrideBytes, int swapBytes) {
    return pattern.length(0) == rowBytes
        && pattern.memoryStrideBytes == memoryStrideBytes
        && pattern.packedStrideBytes == packedStrideBytes
        && pattern.swapBytes == swapBytes;
  }

  public TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed) {
    TieredKernel[] known = Objects.requireNonNullElse(used, NONE);
    for (TieredKernel kernel : known) {
      if (kernel.job.serves(pack, memory, packed)) {
        return kernel;
      }
    }
    TieredKernel found = KernelCache.find(new KernelKey(pattern, pack, memory, packed));
    TieredKernel[] longer = Arrays.copyOf(known, known.length + 1);
    longer[known.length] = found;
    used = longer;
    return found;
  }
}
