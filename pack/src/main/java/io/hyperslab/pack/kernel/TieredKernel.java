package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Carries one job from bulk copies to the kernel that {@link Programs} chooses for it.
 *
 * <p>Until the JIT has compiled it, a new kernel is many times slower than bulk copies. So it first
 * gets lessons: calls of a few items, which cost little and set the JIT to work. {@link Promotion}
 * says when.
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
  private final KernelTiers tuning;
  private final Kernel bulk;
  private final Promotion promotion;

  /** Set once the lessons are over. */
  private @Nullable Kernel settled;

  private volatile @Nullable Successor successor;
  private long itemsToLesson;
  private int lessons;

  private record Successor(String name, Kernel kernel) {}

  TieredKernel(KernelKey job, KernelTiers tuning) {
    this.job = job;
    this.tuning = tuning;
    Pattern pattern = job.pattern;
    bulk = pattern.isRows() ? new BulkRows(pattern, job.pack) : new BulkKernel(pattern, job.pack);
    promotion = Promotion.of(job, tuning);
    itemsToLesson = promotion.hotItems();
    settled = itemsToLesson == KernelTiers.NEVER ? bulk : null;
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
      if (kernel == null) {
        long waitItems = itemsToLesson;
        if (waitItems > 0) {
          kernel = bulk;
          items = (int) Math.min(waitItems, Math.min(items, COLD_CALL_ITEMS));
          itemsToLesson = waitItems - items;
        } else {
          kernel = beginLesson();
          items = settled == null ? Math.min(items, promotion.lessonItems()) : items;
        }
      }
      kernel.copy(memory, nextBase, packed, nextAt, items, places, first + (int) done);
      done += items;
    }
  }

  private synchronized Kernel beginLesson() {
    Successor next = successor;
    if (next == null) {
      next = makeSuccessor();
      successor = next;
    }
    itemsToLesson = promotion.pauseItems();
    if (lessons++ >= tuning.lessons()) {
      settled = next.kernel;
    }
    return next.kernel;
  }

  private Successor makeSuccessor() {
    int vectorBytes = Programs.mayUseVectors(job, tuning) ? Programs.vectorBytes(tuning) : 0;
    if (vectorBytes == 0 && WordSwaps.suits(job)) {
      return new Successor(WordSwaps.NAME, new WordSwaps(job.pattern));
    }
    Program program = Programs.choose(job, vectorBytes);
    return new Successor(program.name(), KernelClass.define(job, program));
  }

  boolean isCold() {
    return successor == null;
  }

  /** Names the kernel in use, and the one that is about to replace it. */
  @Override
  public String toString() {
    Successor next = successor;
    if (next == null) {
      return settled == null ? BULK + " until hot" : BULK;
    }
    return settled == null ? BULK + ", soon " + next.name : next.name;
  }
}
