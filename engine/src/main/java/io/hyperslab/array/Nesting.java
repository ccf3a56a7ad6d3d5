package io.hyperslab.array;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.ranks.vote.Agreement;
import java.io.IOException;

/**
 * Bounds the work of one call through virtual datasets that map each other: their depth, which ends
 * a cycle, and their steps, which mappings that overlap could multiply at every level.
 */
final class Nesting {
  private static final int MOST_DEPTH = 16;
  private static final long FREE_STEPS = 1 << 18;
  private static final ScopedValue<Nesting> CURRENT = ScopedValue.newInstance();

  private long stepsLeft;
  private int depth;

  private Nesting(long elements) {
    stepsLeft = FREE_STEPS + MOST_DEPTH * Math.min(elements, 1L << 56);
  }

  /** Does the work of a virtual dataset, for a read of so many elements. */
  static <T> T enter(String subject, long elements, Agreement.Task<T> work) throws IOException {
    if (!CURRENT.isBound()) {
      return ScopedValue.where(CURRENT, new Nesting(elements))
          .call(() -> enter(subject, elements, work));
    }
    Nesting nesting = CURRENT.get();
    if (nesting.depth == MOST_DEPTH) {
      throw new UnsupportedFeatureException(
          "%s lies under more than %s virtual datasets, which may form a cycle"
              .formatted(subject, MOST_DEPTH));
    }
    nesting.depth++;
    try {
      return work.call();
    } finally {
      nesting.depth--;
    }
  }

  /** Counts one look at a source. The outermost dataset may take any number. */
  static void step(String subject) throws UnsupportedFeatureException {
    Nesting nesting = CURRENT.get();
    if (nesting.depth > 1 && --nesting.stepsLeft < 0) {
      throw new UnsupportedFeatureException(
          "%s is one of nested virtual datasets that take more than %s steps, and %s an element"
              .formatted(subject, FREE_STEPS, MOST_DEPTH));
    }
  }
}
