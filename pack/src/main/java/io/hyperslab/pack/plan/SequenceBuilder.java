package io.hyperslab.pack.plan;

import java.util.Arrays;

/** Collects plans in packing order, joining runs that touch and noticing when all are alike. */
public final class SequenceBuilder {
  private final long[] offsetsBytes;
  private final Plan[] children;
  private int count;
  private long originBytes;

  public SequenceBuilder(int capacity) {
    offsetsBytes = new long[capacity];
    children = new Plan[capacity];
  }

  public void add(long offsetBytes, Plan child) {
    if (child.sizeBytes == 0) {
      return;
    }
    if (count == 0) {
      originBytes = offsetBytes;
    }
    long relativeBytes = Exact.minus(offsetBytes, originBytes);
    if (count > 0 && child.isRun() && children[count - 1] instanceof Run last) {
      if (Exact.plus(offsetsBytes[count - 1], last.sizeBytes) == relativeBytes) {
        children[count - 1] = new Run(Exact.plus(last.sizeBytes, child.sizeBytes));
        return;
      }
    }
    offsetsBytes[count] = relativeBytes;
    children[count++] = child;
  }

  /** Returns the offset of the first packed byte, from which the plan's offsets count. */
  public long originBytes() {
    return originBytes;
  }

  public Plan build() {
    if (count == 0) {
      return Plans.EMPTY;
    }
    long[] offsets = Arrays.copyOf(offsetsBytes, count);
    for (int i = 1; i < count; i++) {
      if (!children[0].sameAs(children[i])) {
        return new Sequence(offsets, Arrays.copyOf(children, count));
      }
    }
    return Plans.listed(offsets, children[0]);
  }
}
