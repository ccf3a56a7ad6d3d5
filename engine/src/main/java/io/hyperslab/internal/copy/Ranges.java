package io.hyperslab.internal.copy;

import io.hyperslab.cf.Axis;
import java.util.List;

/** The two ways to cut a dimension. */
public final class Ranges {
  private Ranges() {}

  /** Returns indices, as a slice of Python gives them. */
  public static Choices.Range slice(long start, long stop, long step) {
    if (step < 1) {
      throw new IllegalArgumentException("the step of a slice must be 1 or more, not " + step);
    }
    return (file, dimension, length) -> {
      long first = index(start, length);
      long end = index(stop, length);
      if (first >= end) {
        throw new IllegalArgumentException(
            "%s: the slice of '%s' is empty: %s"
                .formatted(
                    file.path(),
                    dimension.name(),
                    first == length
                        ? "it starts at %s, but the dimension has %s indices, counted from 0"
                            .formatted(start, length)
                        : "it starts at index %s and stops before index %s".formatted(first, end)));
      }
      long count = Math.ceilDiv(end - first, step);
      return List.of(new Cut.Run(first, count, count == 1 ? 1 : step, 0));
    };
  }

  private static long index(long given, long length) {
    return Math.clamp(given < 0 ? given + length : given, 0, length);
  }

  /** Returns the indices whose coordinates a text selects. */
  public static Choices.Range selection(String text) {
    return (file, dimension, _) -> {
      if (!file.dimensions(dimension.parent()).contains(dimension)) {
        throw new IllegalArgumentException(
            "%s: '%s' has no coordinates to select from; slice it by index"
                .formatted(file.path(), dimension.name()));
      }
      return Axis.of(file, dimension).select(text).runs().stream()
          .map(run -> new Cut.Run(run.start(), run.count(), 1, run.shift()))
          .toList();
    };
  }
}
