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

  /**
   * Kernels read places as ints, which halves the traffic of the list itself. They count from the
   * list's lowest byte, which may lie before the memory if that holds only part of the list.
   */
  private static final class Prepared {
    final Site whole;
    final Site part;
    final int[] places;

    Prepared(Pattern pattern, long[] offsetsBytes, long lowBytes) {
      whole = new Site(pattern.anchored());
      part = new Site(pattern);
      places = new int[offsetsBytes.length];
      for (int i = 0; i < places.length; i++) {
        places[i] = (int) (offsetsBytes[i] - lowBytes);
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
      Prepared list = prepared();
      long low = base + lowBytes;
      (low >= 0 ? list.whole : list.part)
          .kernel(pack, memory, packed)
          .copy(memory, low, packed, at, items, list.places, (int) first);
    } else {
      moveOneByOne(pack, memory, base, first, items, packed, at);
    }
  }

  @Override
  TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed) {
    return prepared().whole.kernel(pack, memory, packed);
  }

  private Prepared prepared() {
    Prepared known = prepared;
    if (known == null) {
      known = new Prepared(Pattern.listed(itemRuns()), offsetsBytes, lowBytes);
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
