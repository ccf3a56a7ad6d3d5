package io.hyperslab.pack.kernel;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Carries one job from bulk copies to a generated kernel.
 *
 * <p>Until the JIT has compiled it, a new kernel is many times slower than bulk copies, and a
 * vector kernel stays so on a processor that lacks its instructions. So it starts on trial, with a
 * small share of the items, and takes over once it is seen to be faster.
 *
 * <p>Threads race on the counters. That can shift a promotion, but never changes what is copied.
 */
public final class TieredKernel {
  /** What a plan reports when it uses no kernel. */
  public static final String BULK = "bulk copies";

  private static final int CALL_ITEMS = 1 << 20;
  private static final int COLD_CALL_ITEMS = 512;
  private static final int TRIAL_STEPS = 64;
  private static final int WINS_NEEDED = 4;

  private static final int TRIAL_BYTES = 16_384;

  /** The JDK's swap costs a few calls of its plain copy, and one more for so many bytes. */
  private static final int SWAPPED_BYTES_PER_RUN = 64;

  private static final int SWAP_CALL_RUNS = 4;

  /** How much less it costs to compile {@link WordSwaps} than to generate a kernel. */
  private static final int WORD_SWAPS_DISCOUNT = 128;

  final Job job;
  private final Tuning tuning;
  private final Kernel bulk;
  private final boolean swapsWords;
  private final long hotItems;

  private @Nullable Kernel promoted;
  private volatile @Nullable Candidate candidate;
  private long bulkItems;
  private long nextTrialAt;
  private long trials;
  private int wins;
  private double bulkNanosPerItem;

  private record Candidate(String name, Kernel kernel, int trialItems) {}

  TieredKernel(Job job, Tuning tuning) {
    this.job = job;
    this.tuning = tuning;
    Pattern pattern = job.pattern;
    boolean rows = pattern.form == Pattern.Form.STRIDED && pattern.pieceCount() == 1;
    bulk = rows ? new BulkRows(pattern, job.pack) : new BulkKernel(pattern, job.pack);
    swapsWords = pattern.swapBytes > 1 && job.offHeap && !Programs.usesVectors(job, tuning);
    long itemRuns =
        pattern.swapBytes > 1
            ? SWAP_CALL_RUNS + pattern.sizeBytes() / SWAPPED_BYTES_PER_RUN
            : pattern.pieceCount();
    hotItems = tuning.hotRuns() / itemRuns / (swapsWords ? WORD_SWAPS_DISCOUNT : 1);
    if (tuning.hotRuns() == Tuning.NEVER || !Programs.gains(job, tuning)) {
      promoted = bulk;
    }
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
      Kernel kernel = promoted;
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
    Candidate tried = candidate;
    if (tried == null && bulkItems >= hotItems) {
      generate();
      return 0;
    }
    if (tried == null) {
      int items = Math.min(count, COLD_CALL_ITEMS);
      bulk.copy(memory, base, packed, at, items, places, first);
      bulkItems += items;
      return items;
    }
    boolean onTrial = bulkItems >= nextTrialAt;
    int items = Math.min(count, onTrial ? tried.trialItems : COLD_CALL_ITEMS);
    long began = System.nanoTime();
    (onTrial ? tried.kernel : bulk).copy(memory, base, packed, at, items, places, first);
    double nanosPerItem = (double) (System.nanoTime() - began) / items;
    if (onTrial) {
      judge(tried.kernel, nanosPerItem, items);
    } else {
      bulkItems += items;
      bulkNanosPerItem = nanosPerItem;
    }
    return items;
  }

  private void judge(Kernel kernel, double nanosPerItem, int items) {
    wins = nanosPerItem < bulkNanosPerItem ? wins + 1 : 0;
    if (wins >= WINS_NEEDED) {
      promoted = kernel;
    }
    // Trials take at most half of the time. A kernel that keeps losing is tried ever less often,
    // but a busy JIT may yet get to it.
    double slowdown = Math.clamp(nanosPerItem / Math.max(bulkNanosPerItem, 1), 4, 10_000);
    nextTrialAt = bulkItems + (wins > 0 ? 1 : (long) (items * slowdown) * (1 + trials++ / 2048));
  }

  private synchronized void generate() {
    if (candidate == null) {
      Candidate fresh =
          swapsWords ? candidate(WordSwaps.NAME, new WordSwaps(job.pattern), 1) : generated();
      promoted = tuning.trial() ? null : fresh.kernel;
      candidate = fresh;
    }
  }

  private Candidate generated() {
    Program program = Programs.choose(job, tuning);
    return candidate(program.name(), KernelClass.define(job, program), program.stepItems());
  }

  private Candidate candidate(String name, Kernel kernel, int stepItems) {
    int items = Math.clamp(TRIAL_BYTES / job.pattern.sizeBytes(), 1, TRIAL_STEPS * stepItems);
    return new Candidate(name, kernel, items);
  }

  boolean isCold() {
    return candidate == null;
  }

  /** Names the kernel in use, and the one to come. */
  @Override
  public String toString() {
    if (promoted == bulk) {
      return BULK;
    }
    Candidate known = candidate;
    String name =
        known != null
            ? known.name
            : swapsWords ? WordSwaps.NAME : Programs.choose(job, tuning).name();
    return promoted != null ? name : BULK + " until hot, then " + name;
  }
}
