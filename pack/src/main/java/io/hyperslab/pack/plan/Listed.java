package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.Pattern;
import io.hyperslab.pack.kernel.Site;
import io.hyperslab.pack.kernel.TieredKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Items at irregular offsets. */
final class Listed extends Repetition {
  private final long[] offsetsBytes;
  private @Nullable Prepared prepared;

  /** Kernels read places as ints, which halves the traffic of the list itself. */
  private static final class Prepared {
    final Site site;
    final int[] places;

    Prepared(Site site, long[] offsetsBytes) {
      this.site = site;
      places = new int[offsetsBytes.length];
      for (int i = 0; i < places.length; i++) {
        places[i] = (int) offsetsBytes[i];
      }
    }
  }

  Listed(long[] offsetsBytes, Plan item) {
    long least = 0;
    long most = 0;
    for (long offset : offsetsBytes) {
      least = Math.min(least, offset);
      most = Math.max(most, offset);
    }
    super(offsetsBytes.length, item, least, most);
    this.offsetsBytes = offsetsBytes;
  }

  @Override
  public boolean isAscending() {
    for (int i = 1; i < offsetsBytes.length; i++) {
      if (offsetsBytes[i] < offsetsBytes[i - 1] + item.highBytes) {
        return false;
      }
    }
    return item.isAscending();
  }

  @Override
  public long childOffsetBytes(long index) {
    return offsetsBytes[(int) index];
  }

  @Override
  boolean suitsKernel() {
    return super.suitsKernel() && spanBytes() <= Integer.MAX_VALUE;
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
    if (suitsKernel()) {
      int[] places = prepared().places;
      kernel(pack, memory, packed).copy(memory, base, packed, at, items, places, (int) first);
    } else {
      moveOneByOne(pack, memory, base, first, items, packed, at);
    }
  }

  @Override
  TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed) {
    return prepared().site.kernel(pack, memory, packed);
  }

  private Prepared prepared() {
    Prepared known = prepared;
    if (known == null) {
      known = new Prepared(new Site(Pattern.listed(itemRuns())), offsetsBytes);
      prepared = known;
    }
    return known;
  }

  @Override
  public boolean sameAs(Plan other) {
    return other == this
        || (other instanceof Listed list
            && Arrays.equals(offsetsBytes, list.offsetsBytes)
            && item.sameAs(list.item));
  }
}
