package io.hyperslab.cf;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  static Picks range(int start, int stop) {
    return new Picks(IntStream.range(start, stop).toArray(), null);
  }

  Picks unshifted() {
    return new Picks(indices, null);
  }

  List<Axis.Run> runs() {
    var runs = new ArrayList<Axis.Run>();
    int first = 0;
    for (int i = 1; i <= count(); i++) {
      if (i == count() || index(i) != index(i - 1) + 1 || shift(i) != shift(first)) {
        runs.add(new Axis.Run(index(first), i - first, shift(first)));
        first = i;
      }
    }
    return List.copyOf(runs);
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
