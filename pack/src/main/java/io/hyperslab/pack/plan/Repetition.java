package io.hyperslab.pack.plan;

import java.lang.foreign.MemorySegment;

/** One item in several places. */
abstract sealed class Repetition extends Plan permits Loop, Listed {
  final long count;
  final Plan item;

  Repetition(long count, Plan item, long leastOffsetBytes, long mostOffsetBytes) {
    super(
        Exact.times(count, item.sizeBytes),
        Exact.plus(leastOffsetBytes, item.lowBytes),
        Exact.plus(mostOffsetBytes, item.highBytes),
        count * item.runCount,
        item.depth + 1);
    this.count = count;
    this.item = item;
  }

  @Override
  public final long childCount() {
    return count;
  }

  @Override
  public final Plan child(long index) {
    return item;
  }

  @Override
  final long childAt(long packedByte) {
    return packedByte / item.sizeBytes;
  }

  @Override
  final long childStart(long index) {
    return index * item.sizeBytes;
  }

  @Override
  public final void move(
      boolean pack,
      MemorySegment memory,
      long base,
      long from,
      long length,
      MemorySegment packed,
      long at) {
    if (length == sizeBytes) {
      moveItems(pack, memory, base, 0, count, packed, at);
      return;
    }
    long itemBytes = item.sizeBytes;
    long index = from / itemBytes;
    long skipped = from - index * itemBytes;
    long done = 0;
    if (skipped > 0) {
      done = Math.min(length, itemBytes - skipped);
      item.move(pack, memory, base + childOffsetBytes(index++), skipped, done, packed, at);
    }
    long whole = (length - done) / itemBytes;
    if (whole > 0) {
      moveItems(pack, memory, base, index, whole, packed, at + done);
      done += whole * itemBytes;
    }
    if (done < length) {
      long last = base + childOffsetBytes(index + whole);
      item.move(pack, memory, last, 0, length - done, packed, at + done);
    }
  }

  /** Moves whole items. */
  void moveItems(
      boolean pack,
      MemorySegment memory,
      long base,
      long first,
      long items,
      MemorySegment packed,
      long at) {
    long itemBytes = item.sizeBytes;
    for (long i = 0; i < items; i++) {
      long place = base + childOffsetBytes(first + i);
      item.move(pack, memory, place, 0, itemBytes, packed, at + i * itemBytes);
    }
  }
}
