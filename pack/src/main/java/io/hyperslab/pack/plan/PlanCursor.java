package io.hyperslab.pack.plan;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One end of a copy: a plan bound to memory, and a position in its packed stream. */
public final class PlanCursor {
  private static final Plan ENDLESS = new Run(Long.MAX_VALUE);

  MemorySegment memory = MemorySegment.NULL;
  long baseBytes;
  Plan plan = ENDLESS;
  long position;

  /** Set by {@link #locate}: where the position lies in memory, and what is left of its run. */
  long offsetBytes;

  long runBytes;

  /** Set by {@link #locate}: how many such runs lie ahead a stride apart, this one included. */
  private long runs;

  private long strideBytes;

  PlanCursor() {}

  public void set(MemorySegment memory, long baseBytes, Plan plan, long position) {
    this.memory = memory;
    this.baseBytes = baseBytes;
    this.plan = plan;
    this.position = position;
  }

  /** Points at contiguous bytes. */
  public void set(MemorySegment memory, long offsetBytes) {
    set(memory, offsetBytes, ENDLESS, 0);
  }

  /** Lets go of the caller's memory. */
  void clear() {
    set(MemorySegment.NULL, 0);
  }

  /** Packs or unpacks the next bytes. */
  void advance(boolean pack, long length, MemorySegment packed, long at) {
    plan.move(pack, memory, baseBytes, position, length, packed, at);
    position += length;
  }

  void locate() {
    Plan node = plan;
    long skipped = position;
    offsetBytes = baseBytes;
    runs = 1;
    while (!node.isRun()) {
      long index = node.childAt(skipped);
      skipped -= node.childStart(index);
      offsetBytes += node.childOffsetBytes(index);
      runs = 1;
      if (skipped == 0 && node instanceof Loop loop) {
        runs = loop.count - index;
        strideBytes = loop.strideBytes;
      }
      node = node.child(index);
    }
    offsetBytes += skipped;
    runBytes = node.sizeBytes - skipped;
  }

  /** Returns how many evenly spaced rows lie ahead, of a length that the current run holds. */
  long rowsAhead(long rowBytes) {
    return rowBytes == runBytes ? runs : runBytes / rowBytes;
  }

  long rowStrideBytes(long rowBytes) {
    return rowBytes == runBytes ? strideBytes : rowBytes;
  }

  /** Returns the innermost loop, if the plan is nothing but loops. */
  @Nullable Loop innermostLoop() {
    Plan node = plan;
    while (node instanceof Loop loop) {
      if (loop.item.isRun()) {
        return loop;
      }
      node = loop.item;
    }
    return null;
  }

  long meanRunBytes() {
    return plan.sizeBytes / plan.runCount;
  }
}
