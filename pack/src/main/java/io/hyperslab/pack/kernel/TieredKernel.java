package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries one job from bulk copies to a scalar kernel, and on to a vector kernel.
 *
 * <p>Until the JIT has compiled it, a new kernel is many times slower than the one in use, and a
 * vector kernel stays so on a processor that lacks its instructions. So each is a {@link
 * Challenger} first, and takes over once it is seen to be faster.
 *
 * <p>Threads race on the counters. That can shift a promotion, but never changes what is copied.
 */
public final class TieredKernel {
  /** What a plan reports when it uses no kernel. */
  public static final String BULK = "bulk copies";

  private static final int CALL_ITEMS = 1 << 20;

  /** The JIT compiles a loop sooner if it is entered often. */
  private static final int COLD_CALL_ITEMS = 512;

  final KernelKey job;
  private final Kernel bulk;
  private final boolean duels;

  /** Set once no challenger is left. */
  private @Nullable Kernel settled;

  private volatile Standing standing;
  private long copiedItems;

  /** The kernel in use, and those that may replace it, from the lowest tier up. */
  private record Standing(String name, Kernel kernel, List<Challenger> challengers) {}

  TieredKernel(KernelKey job, KernelTiers tuning) {
    this.job = job;
    this.duels = tuning.duels();
    Pattern pattern = job.pattern;
    bulk = pattern.isRows() ? new BulkRows(pattern, job.pack) : new BulkKernel(pattern, job.pack);
    standing = new Standing(BULK, bulk, Challenger.all(job, tuning));
    settled = standing.challengers.isEmpty() ? bulk : null;
  }

  /** Copies items; see {@link Kernel#copy}. */
  public void copy(
      MemorySegment memory,
      long base,
      MemorySegment packed,
      long at,
      long count,
      int[] places,
      int first) {
    Pattern pattern = job.pattern;
    for (long done = 0; done < count; ) {
      long nextBase = base + done * pattern.memoryStrideBytes;
      long nextAt = at + done * pattern.packedStrideBytes;
      int items = (int) Math.min(count - done, CALL_ITEMS);
      Kernel kernel = settled;
      if (kernel != null) {
        kernel.copy(memory, nextBase, packed, nextAt, items, places, first + (int) done);
        done += items;
      } else {
        done += warm(memory, nextBase, packed, nextAt, items, places, first + (int) done);
      }
    }
  }

  /** Copies some of the items, and returns how many. */
  private int warm(
      MemorySegment memory,
      long base,
      MemorySegment packed,
      long at,
      int count,
      int[] places,
      int first) {
    Standing now = standing;
    long copied = copiedItems;
    long items = now.kernel.equals(bulk) ? Math.min(count, COLD_CALL_ITEMS) : count;
    Challenger due = null;
    for (int i = now.challengers.size() - 1; i >= 0 && due == null; i--) {
      Challenger challenger = now.challengers.get(i);
      long waitItems = challenger.dueItems() - copied;
      due = waitItems <= 0 ? challenger : null;
      items = Math.min(items, waitItems);
    }
    if (due == null) {
      now.kernel.copy(memory, base, packed, at, (int) items, places, first);
      copiedItems = copied + items;
      return (int) items;
    }
    if (!duels) {
      conclude(due, true);
      return 0;
    }
    boolean itsTurn = due.hasTurn();
    Kernel kernel = itsTurn ? due.kernel() : now.kernel;
    int sample = Math.min(count, due.sampleItems());
    long began = System.nanoTime();
    kernel.copy(memory, base, packed, at, sample, places, first);
    due.record(itsTurn, System.nanoTime() - began, sample, copied);
    if (due.hasWon() || due.hasLost()) {
      conclude(due, due.hasWon());
    }
    return sample;
  }

  private synchronized void conclude(Challenger challenger, boolean won) {
    Standing now = standing;
    int index = now.challengers.indexOf(challenger);
    if (index < 0) {
      return;
    }
    List<Challenger> left = new ArrayList<>(now.challengers);
    left.subList(won ? 0 : index, index + 1).clear();
    Kernel kernel = won ? challenger.kernel() : now.kernel;
    standing = new Standing(won ? challenger.name() : now.name, kernel, left);
    settled = left.isEmpty() ? kernel : null;
  }

  boolean isCold() {
    return standing.kernel.equals(bulk);
  }

  /** Names the kernel in use, and the highest that may yet replace it. */
  @Override
  public String toString() {
    Standing now = standing;
    return now.challengers.isEmpty()
        ? now.name
        : now.name + ", then if hot and faster " + now.challengers.getLast().name();
  }
}
