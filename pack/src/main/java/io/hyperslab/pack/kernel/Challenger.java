package io.hyperslab.pack.kernel;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that may replace the one in use. It is made once enough items have been copied. From
 * then on the two fight duels: each copies a few microseconds' worth of the caller's items.
 */
final class Challenger {
  /** The JDK's swap costs a few calls of its plain copy, and one more for so many bytes. */
  private static final int SWAPPED_BYTES_PER_RUN = 64;

  private static final int SWAP_CALL_RUNS = 4;

  /** How much less it costs to compile {@link WordSwaps} than to generate a kernel. */
  private static final int WORD_SWAPS_DISCOUNT = 16;

  /** How many words a scalar kernel moves while the JDK copies one short run. */
  private static final int WORDS_PER_RUN = 16;

  private static final int CACHE_LINE_BYTES = 64;

  /** How far wins must outnumber losses, which noise alone does not achieve. */
  private static final int LEAD = 10;

  private static final int SAMPLE_NANOS = 5000;
  private static final int FIRST_SAMPLE_BYTES = 4096;

  /** Holds whole steps of any vector kernel, and the items that must follow them. */
  private static final int LEAST_SAMPLE_BYTES = 1024;

  /** A sample that took longer was interrupted, or loaded classes. */
  private static final int LONGEST_SAMPLE_NANOS = 200_000;

  /** The pause between duels grows by a duel's length whenever they have cost this much more. */
  private static final int BACK_OFF_NANOS = 10_000_000;

  /** The cost at which duels end. With the pauses, a busy JIT has had some ten seconds. */
  private static final int BUDGET_NANOS = 400_000_000;

  /** Vector code this close to its rival has been compiled, so more losses will not change much. */
  private static final int NEAR_FACTOR = 3;

  private static final int NEAR_LOSSES = 1000;

  private final KernelKey job;
  private final KernelTiers tuning;
  private final boolean vectors;
  private volatile @Nullable Kernel kernel;

  private long dueItems;
  private int sampleItems;
  private double rivalNanosPerItem;
  private long spentNanos;
  private int lead;
  private int nearLosses;

  private Challenger(KernelKey job, KernelTiers tuning, boolean vectors, long dueItems) {
    this.job = job;
    this.tuning = tuning;
    this.vectors = vectors;
    this.dueItems = dueItems;
    sampleItems = (int) Math.ceilDiv(FIRST_SAMPLE_BYTES, job.pattern.sizeBytes());
  }

  /** Returns the kernels that could gain over bulk copies, from the lowest tier up. */
  static List<Challenger> all(KernelKey job, KernelTiers tuning) {
    List<Challenger> all = new ArrayList<>(2);
    if (tuning.hotRuns() == KernelTiers.NEVER) {
      return all;
    }
    Pattern pattern = job.pattern;
    if (job.mapped
        && job.offHeap
        && pattern.isRows()
        && pattern.swapBytes == 1
        && pattern.sizeBytes() >= CACHE_LINE_BYTES) {
      return all; // The page cache sets the pace, and no kernel would earn back its making.
    }
    long itemRuns =
        pattern.swapBytes > 1
            ? SWAP_CALL_RUNS + pattern.sizeBytes() / SWAPPED_BYTES_PER_RUN
            : pattern.pieceCount();
    long hotItems = tuning.hotRuns() / itemRuns;
    if (Programs.gains(pattern, Long.BYTES)) {
      long dueItems = swapsWords(job) ? hotItems / WORD_SWAPS_DISCOUNT : hotItems;
      all.add(new Challenger(job, tuning, false, dueItems));
    }
    if (Programs.mayUseVectors(job, tuning) && Programs.gains(pattern, VectorEmitter.MOST_BYTES)) {
      long itemWords = Math.max(itemRuns, pattern.sizeBytes() / Long.BYTES);
      long dueItems = Math.max(hotItems, tuning.hotRuns() * WORDS_PER_RUN / itemWords);
      all.add(new Challenger(job, tuning, true, dueItems));
    }
    return all;
  }

  private static boolean swapsWords(KernelKey job) {
    return job.pattern.swapBytes > 1 && job.offHeap;
  }

  private Program program() {
    return Programs.choose(job, vectors ? Programs.vectorBytes(tuning) : 0);
  }

  String name() {
    return !vectors && swapsWords(job) ? WordSwaps.NAME : program().name();
  }

  Kernel kernel() {
    Kernel known = kernel;
    return known != null ? known : make();
  }

  private synchronized Kernel make() {
    Kernel made = kernel;
    if (made == null) {
      made =
          !vectors && swapsWords(job)
              ? new WordSwaps(job.pattern)
              : KernelClass.define(job, program());
      kernel = made;
    }
    return made;
  }

  /** Returns how many items must have been copied before the next duel. */
  long dueItems() {
    return dueItems;
  }

  int sampleItems() {
    return sampleItems;
  }

  /** Tells whether the kernel in use has had its turn in this duel. */
  boolean hasTurn() {
    return rivalNanosPerItem > 0;
  }

  /** Takes the time of one turn, this kernel's own or its rival's. */
  void record(boolean own, long nanos, int items, long copiedItems) {
    double nanosPerItem = (double) Math.clamp(nanos, 1, LONGEST_SAMPLE_NANOS) / items;
    double rival = rivalNanosPerItem;
    rivalNanosPerItem = own ? 0 : nanosPerItem;
    if (!own || rival == 0) {
      return;
    }
    lead = Math.max(0, nanosPerItem < rival ? lead + 1 : lead - 1);
    if (vectors && lead == 0 && nanosPerItem < NEAR_FACTOR * rival) {
      nearLosses++;
    }
    spentNanos += Math.clamp(nanos, SAMPLE_NANOS, LONGEST_SAMPLE_NANOS);
    long least = Math.ceilDiv(LEAST_SAMPLE_BYTES, job.pattern.sizeBytes());
    sampleItems = (int) Math.max((double) least, SAMPLE_NANOS / nanosPerItem);
    // Duels take at most a third of the time, and ever less while they are lost.
    double pauseNanos = nanosPerItem * items * (2 + spentNanos / BACK_OFF_NANOS);
    dueItems = copiedItems + (lead > 0 ? 0 : 1 + (long) (pauseNanos / rival));
  }

  boolean hasWon() {
    return lead >= LEAD;
  }

  boolean hasLost() {
    return spentNanos >= BUDGET_NANOS || nearLosses >= NEAR_LOSSES;
  }
}
