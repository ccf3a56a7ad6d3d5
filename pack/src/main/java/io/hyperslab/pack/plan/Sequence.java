package io.hyperslab.pack.plan;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;

/** Unlike plans, one after another. */
final class Sequence extends Plan {
  private final long[] offsetsBytes;
  private final Plan[] children;
  private final long[] starts;
  private final boolean ascending;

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
    for (int i = (int) childAt(from); starts[i] < end; i++) {
      long first = Math.max(from, starts[i]);
      long bytes = Math.min(end, starts[i + 1]) - first;
      long place = base + offsetsBytes[i];
      children[i].move(pack, memory, place, first - starts[i], bytes, packed, at + first - from);
    }
  }

  @Override
  void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<Plan> seen, Set<String> names) {
    if (seen.add(this)) {
      for (Plan child : children) {
        child.nameKernels(pack, memory, packed, seen, names);
      }
    }
  }

  /** Compares flat sequences only: children can be shared, so a deep walk could take 2^depth. */
  @Override
  boolean sameAs(Plan other) {
    return other == this
        || (other instanceof Sequence sequence
            && depth == 1
            && sequence.depth == 1
            && Arrays.equals(offsetsBytes, sequence.offsetsBytes)
            && Arrays.equals(starts, sequence.starts));
  }
}
