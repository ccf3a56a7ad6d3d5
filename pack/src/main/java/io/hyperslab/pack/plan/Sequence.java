package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.Pattern;
import io.hyperslab.pack.kernel.Site;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Unlike plans, one after another. */
final class Sequence extends Plan {
  /** Serves every list of short runs, whatever their lengths. */
  private static final Pattern RAGGED = Pattern.ragged();

  private static final int LEAST_KERNEL_RUNS = 8;
  private static final int MOST_KERNEL_RUN_BYTES = 256;

  private final long[] offsetsBytes;
  private final Plan[] children;
  private final long[] starts;
  private final boolean ascending;
  private @Nullable Prepared prepared;

  /** The runs as a ragged kernel reads them. */
  private static final class Prepared {
    final Site site = new Site(RAGGED);
    final int[] places;

    Prepared(long[] offsetsBytes, long[] starts) {
      places = new int[2 * starts.length];
      for (int i = 0; i < offsetsBytes.length; i++) {
        places[2 * i] = (int) offsetsBytes[i];
        places[2 * i + 3] = (int) starts[i + 1];
      }
    }
  }

  Sequence(long[] offsetsBytes, Plan[] children) {
    long[] starts = new long[children.length + 1];
    long low = 0;
    long high = 0;
    long runs = 0;
    int depth = 0;
    boolean ascending = true;
    for (int i = 0; i < children.length; i++) {
      Plan child = children[i];
      starts[i + 1] = Exact.plus(starts[i], child.sizeBytes);
      ascending = ascending && offsetsBytes[i] >= high && child.isAscending();
      low = Math.min(low, Exact.plus(offsetsBytes[i], child.lowBytes));
      high = Math.max(high, Exact.plus(offsetsBytes[i], child.highBytes));
      runs += child.runCount;
      depth = Math.max(depth, child.depth);
    }
    super(starts[children.length], low, high, runs, depth + 1);
    this.offsetsBytes = offsetsBytes;
    this.children = children;
    this.starts = starts;
    this.ascending = ascending;
  }

  @Override
  public boolean isAscending() {
    return ascending;
  }

  @Override
  public long childCount() {
    return children.length;
  }

  @Override
  public Plan child(long index) {
    return children[(int) index];
  }

  @Override
  public long childOffsetBytes(long index) {
    return offsetsBytes[(int) index];
  }

  @Override
  long childAt(long packedByte) {
    int found = packedByte == 0 ? 0 : Arrays.binarySearch(starts, packedByte);
    return found >= 0 ? found : -found - 2;
  }

  @Override
  long childStart(long index) {
    return starts[(int) index];
  }

  @Override
  public void move(
      boolean pack,
      MemorySegment memory,
      long base,
      long from,
      long length,
      MemorySegment packed,
      long at) {
    long end = from + length;
    for (int i = (int) childAt(from); starts[i] < end; ) {
      if (starts[i] >= from && starts[i + 1] <= end && suitsKernel()) {
        int whole = (end == sizeBytes ? children.length : (int) childAt(end)) - i;
        Prepared runs = prepared();
        runs.site
            .kernel(pack, memory, packed)
            .copy(memory, base, packed, at - from, whole, runs.places, i);
        i += whole;
        continue;
      }
      long first = Math.max(from, starts[i]);
      long bytes = Math.min(end, starts[i + 1]) - first;
      long place = base + offsetsBytes[i];
      children[i].move(pack, memory, place, first - starts[i], bytes, packed, at + first - from);
      i++;
    }
  }

  private boolean suitsKernel() {
    return depth == 1
        && runCount >= LEAST_KERNEL_RUNS
        && sizeBytes <= runCount * MOST_KERNEL_RUN_BYTES
        && sizeBytes <= Integer.MAX_VALUE / 4 // which also bounds the number of places
        && spanBytes() <= Integer.MAX_VALUE;
  }

  private Prepared prepared() {
    Prepared known = prepared;
    if (known == null) {
      known = new Prepared(offsetsBytes, starts);
      prepared = known;
    }
    return known;
  }

  @Override
  void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<Plan> seen, Set<String> names) {
    if (suitsKernel()) {
      names.add(prepared().site.kernel(pack, memory, packed).toString());
    } else if (seen.add(this)) {
      for (Plan child : children) {
        child.nameKernels(pack, memory, packed, seen, names);
      }
    }
  }

  /** Compares flat sequences only: children can be shared, so a deep walk could take 2^depth. */
  @Override
  public boolean sameAs(Plan other) {
    return other == this
        || (other instanceof Sequence sequence
            && depth == 1
            && sequence.depth == 1
            && Arrays.equals(offsetsBytes, sequence.offsetsBytes)
            && Arrays.equals(starts, sequence.starts));
  }
}
