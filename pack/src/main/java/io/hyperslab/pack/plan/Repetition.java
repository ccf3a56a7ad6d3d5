package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.Pattern;
import io.hyperslab.pack.kernel.Site;
import io.hyperslab.pack.kernel.TieredKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Set;

/** One item in several places. */
abstract sealed class Repetition extends Plan permits Loop, Listed {
  /** Fewer runs are copied sooner than their kernel is found. */
  private static final int LEAST_KERNEL_RUNS = 8;

  /** Beside the copy of longer runs, the cost of a call is lost. */
  private static final int MOST_KERNEL_RUN_BYTES = 2048;

  /** An inner loop of more bytes gets a kernel of its own rather than being unrolled. */
  private static final int MOST_UNROLLED_BYTES = 256;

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
  abstract void moveItems(
      boolean pack,
      MemorySegment memory,
      long base,
      long first,
      long items,
      MemorySegment packed,
      long at);

  /** Returns the kernel that moves whole items, if {@link #suitsKernel}. */
  abstract TieredKernel kernel(boolean pack, MemorySegment memory, MemorySegment packed);

  boolean suitsKernel() {
    return runCount >= LEAST_KERNEL_RUNS
        && item.runCount <= Pattern.MAX_PIECES
        && item.sizeBytes <= item.runCount * MOST_KERNEL_RUN_BYTES
        && !(item.sizeBytes > MOST_UNROLLED_BYTES
            && item instanceof Repetition inner
            && inner.suitsKernel());
  }

  /** Returns the runs of a small item, as pairs of offset and length. */
  final long[] itemRuns() {
    var collector =
        new Visitor() {
          final long[] runs = new long[2 * (int) item.runCount];
          int used;

          @Override
          public void run(long offsetBytes, long lengthBytes) {
            if (used == 0 || runs[used - 2] + runs[used - 1] != offsetBytes) {
              runs[used] = offsetBytes;
              used += 2;
            }
            runs[used - 1] += lengthBytes;
          }
        };
    item.visit(0, 0, item.sizeBytes, collector);
    return Arrays.copyOf(collector.runs, collector.used);
  }

  @Override
  void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<Plan> seen, Set<String> names) {
    if (suitsKernel()) {
      names.add(kernel(pack, memory, packed).toString());
    } else {
      item.nameKernels(pack, memory, packed, seen, names);
    }
  }

  final void moveOneByOne(
      boolean pack,
      MemorySegment memory,
      long base,
      long first,
      long items,
      MemorySegment packed,
      long at) {
    long itemBytes = item.sizeBytes;
    if (item instanceof Loop inner && inner.isOneKernelCall()) {
      TieredKernel kernel = inner.kernel(pack, memory, packed);
      for (long i = 0; i < items; i++) {
        long place = base + childOffsetBytes(first + i);
        kernel.copy(memory, place, packed, at + i * itemBytes, inner.count, Site.NO_PLACES, 0);
      }
      return;
    }
    for (long i = 0; i < items; i++) {
      long place = base + childOffsetBytes(first + i);
      item.move(pack, memory, place, 0, itemBytes, packed, at + i * itemBytes);
    }
  }
}
