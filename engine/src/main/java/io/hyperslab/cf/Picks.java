package io.hyperslab.cf;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Indices of a coordinate, in the order that they are read, each with what is added to its value.
 */
final class Picks {
  private final int[] indices;
  private final double @Nullable [] shifts;

  Picks(int[] indices, double @Nullable [] shifts) {
    this.indices = indices;
    this.shifts = shifts;
  }

  int count() {
    return indices.length;
  }

  int index(int position) {
    return indices[position];
  }

  double shift(int position) {
    return shifts == null ? 0 : shifts[position];
  }

  /** Keeps the indices that pass a test. */
  Picks filter(IntPredicate index) {
    return at(IntStream.range(0, count()).filter(i -> index.test(indices[i])).toArray());
  }

  Picks at(int... positions) {
    return new Picks(
        Arrays.stream(positions).map(this::index).toArray(),
        shifts == null ? null : Arrays.stream(positions).mapToDouble(this::shift).toArray());
  }

  boolean sameIndices(Picks other) {
    return Arrays.equals(indices, other.indices);
  }
}
