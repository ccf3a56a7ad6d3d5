package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.Pattern;
import io.hyperslab.pack.kernel.Site;
import io.hyperslab.pack.kernel.TieredKernel;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Items a constant stride apart. */
final class Loop extends Repetition {
  final long strideBytes;
  private final @Nullable Transposition transposition;
  private @Nullable Site site;

  Loop(long count, long strideBytes, Plan item) {
    long lastBytes = Exact.times(count - 1, strideBytes);
    super(count, item, Math.min(0, lastBytes), Math.max(0, lastBytes));
    this.strideBytes = strideBytes;
    this.transposition = Transposition.of(count, strideBytes, item);
  }

  @Override
  public boolean isAscending() {
    return strideBytes >= item.highBytes && item.isAscending();
  }

  @Override
  public long childOffsetBytes(long index) {
    return index * strideBytes;
  }

  @Override
  void moveItems(
      boolean pack,
      MemorySegment memory,
      long base,
      long first,
      long items,
      MemorySegment packed,
      long at) {
    long start = base + first * strideBytes;
    if (transposition != null) {
      transposition.move(pack, memory, start, items, packed, at);
    } else if (suitsKernel()) {
      kernel(pack, memory, packed).copy(memory, start, packed, at, items, Site.NO_PLACES, 0);
    } else {
      moveOneByOne(pack, memory, base, first, items, packed, at);
    }
  }

  boolean isOneKernelCall() {
    return transposition == null && suitsKernel();
  }

  @Override
  TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed) {
    Site known = site;
    if (known == null) {
      known = new Site(Pattern.strided(strideBytes, itemRuns()));
      site = known;
    }
    return known.kernel(pack, memory, packed);
  }

  @Override
  void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<Plan> seen, Set<String> names) {
    if (transposition != null) {
      names.add(transposition.kernel(pack, memory, packed, count).toString());
    } else {
      super.nameKernels(pack, memory, packed, seen, names);
    }
  }

  @Override
  public boolean sameAs(Plan other) {
    return other instanceof Loop loop
        && loop.count == count
        && loop.strideBytes == strideBytes
        && item.sameAs(loop.item);
  }
}
