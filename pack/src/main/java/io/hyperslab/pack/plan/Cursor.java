package io.hyperslab.pack.plan;

import java.lang.foreign.MemorySegment;

/** One end of a copy: a plan bound to memory, and a position in its packed stream. */
public final class Cursor {
  private static final Plan ENDLESS = new Run(Long.MAX_VALUE);

  MemorySegment memory = MemorySegment.NULL;
  long baseBytes;
  Plan plan = ENDLESS;
  long position;

  Cursor() {}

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

  long meanRunBytes() {
    return plan.sizeBytes / plan.runCount;
  }
}
