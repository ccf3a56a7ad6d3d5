package io.hyperslab.pack.kernel;

/**
 * When a job leaves bulk copies, all counted in items. No clock is read: the costs are fixed
 * estimates, so a program meets the same kernels in every run.
 *
 * @param hotItems how many are copied before the kernel is made, or {@link KernelTiers#NEVER}
 * @param lessonItems how many the new kernel copies in one short call
 * @param pauseItems how many are copied in bulk between two lessons
 */
record Promotion(long hotItems, int lessonItems, long pauseItems) {
  // What the JDK's copies cost: each call, and its bytes.
  private static final int COPY_NANOS = 8;
  private static final int COPIED_BYTES_PER_NANO = 32;
  private static final int SWAP_NANOS = 32;
  private static final int SWAPPED_BYTES_PER_NANO = 8;

  /** How much more a kernel costs if the Vector API must be loaded and compiled with it. */
  private static final int VECTOR_FACTOR = 2;

  /** How much less it costs to compile {@link WordSwaps} than to generate a kernel. */
  private static final int WORD_SWAPS_DISCOUNT = 16;

  /** So many pauses take as long as a layout took to become hot. */
  private static final int PAUSES = 800;

  /** A lesson holds whole steps of any kernel, and the items that must follow them. */
  private static final int LESSON_BYTES = 512;

  private static final int LEAST_LESSON_ITEMS = 4;
  private static final int CACHE_LINE_BYTES = 64;

  static Promotion of(KernelKey job, KernelTiers tuning) {
    Pattern pattern = job.pattern;
    boolean vectors = Programs.mayUseVectors(job, tuning);
    if (tuning.hotNanos() == KernelTiers.NEVER
        || isPacedByPageCache(job)
        || !Programs.gains(pattern, vectors ? VectorEmitter.MOST_BYTES : Long.BYTES)) {
      return new Promotion(KernelTiers.NEVER, 0, 0);
    }
    long hotNanos = tuning.hotNanos();
    if (vectors) {
      hotNanos *= VECTOR_FACTOR;
    } else if (WordSwaps.suits(job)) {
      hotNanos /= WORD_SWAPS_DISCOUNT;
    }
    long sizeBytes = pattern.sizeBytes();
    long itemNanos =
        pattern.swapBytes > 1
            ? SWAP_NANOS + sizeBytes / SWAPPED_BYTES_PER_NANO
            : (long) COPY_NANOS * pattern.pieceCount() + sizeBytes / COPIED_BYTES_PER_NANO;
    long hotItems = hotNanos / itemNanos;
    int lessonItems = (int) Math.max(LEAST_LESSON_ITEMS, LESSON_BYTES / sizeBytes + 1);
    return new Promotion(hotItems, lessonItems, hotItems / PAUSES + 1);
  }

  private static boolean isPacedByPageCache(KernelKey job) {
    Pattern pattern = job.pattern;
    return job.mapped
        && job.offHeap
        && pattern.isRows()
        && pattern.swapBytes == 1
        && pattern.sizeBytes() >= CACHE_LINE_BYTES;
  }
}
