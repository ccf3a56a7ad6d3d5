package io.hyperslab.h5.part;

import io.hyperslab.pack.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cells of a 3-D field, between inclusive bounds as in H5Block. In memory and in the file, i varies
 * fastest: cell (i, j, k) is element {@code ((k - k0) * nj + (j - j0)) * ni + (i - i0)}.
 */
public final class Box {
  /** No cells, for a rank that has none. */
  public static final Box EMPTY = new Box(new long[3], new long[] {-1, -1, -1});

  private final long[] first;
  private final long[] last;

  private Box(long[] first, long[] last) {
    this.first = first;
    this.last = last;
  }

  /** Returns the box between these indices, which are 0 or more; a reversed pair is swapped. */
  public static Box of(long i0, long i1, long j0, long j1, long k0, long k1) {
    long[] first = {Math.min(i0, i1), Math.min(j0, j1), Math.min(k0, k1)};
    var box = new Box(first, new long[] {Math.max(i0, i1), Math.max(j0, j1), Math.max(k0, k1)});
    if (Arrays.stream(first).anyMatch(index -> index < 0)) {
      throw new IllegalArgumentException("a field starts at index 0, so it cannot hold " + box);
    }
    box.region(); // Refuses sizes that overflow.
    return box;
  }

  /** Returns the cells that a region of a field's dataset, in (k, j, i) order, spans. */
  public static Box of(Region region) {
    if (region.rank() != 3) {
      throw new IllegalArgumentException("a box has 3 axes, but the region is " + region);
    }
    return region.isEmpty()
        ? EMPTY
        : of(
            region.start(2),
            region.end(2) - 1,
            region.start(1),
            region.end(1) - 1,
            region.start(0),
            region.end(0) - 1);
  }

  /** Returns the first index on axis 0 (i), 1 (j) or 2 (k). */
  public long first(int axis) {
    return first[axis];
  }

  /** Returns the last index on an axis. */
  public long last(int axis) {
    return last[axis];
  }

  /** Returns the number of indices on an axis. */
  public long count(int axis) {
    return last[axis] - first[axis] + 1;
  }

  /** Returns the number of cells. */
  public long cellCount() {
    return count(0) * count(1) * count(2);
  }

  /** Returns the box as a region of a field's dataset, whose axes are (k, j, i). */
  public Region region() {
    return Region.at(first[2], first[1], first[0]).sized(count(2), count(1), count(0));
  }

  /** Returns the box as a region of the memory that holds {@code outer}. */
  Region within(Box outer) {
    return Region.at(
            first[2] - outer.first[2], first[1] - outer.first[1], first[0] - outer.first[0])
        .sized(count(2), count(1), count(0));
  }

  /** Returns this box with other bounds on one axis. */
  Box with(int axis, long newFirst, long newLast) {
    if (newLast < newFirst || cellCount() == 0) {
      return EMPTY;
    }
    var box = new Box(first.clone(), last.clone());
    box.first[axis] = newFirst;
    box.last[axis] = newLast;
    return box;
  }

  /** Returns the number of cells that two boxes share. */
  long overlap(Box other) {
    long cells = 1;
    for (int axis = 0; axis < 3; axis++) {
      cells *=
          Math.max(
              0,
              Math.min(last[axis], other.last[axis])
                  - Math.max(first[axis], other.first[axis])
                  + 1);
    }
    return cells;
  }

  /** Returns disjoint boxes that hold this one's cells outside another. */
  List<Box> less(Box other) {
    if (overlap(other) == 0) {
      return List.of(this);
    }
    var pieces = new ArrayList<Box>();
    Box rest = this;
    for (int axis = 2; axis >= 0; axis--) {
      long from = Math.max(first[axis], other.first[axis]);
      long to = Math.min(last[axis], other.last[axis]);
      pieces.add(rest.with(axis, first[axis], from - 1));
      pieces.add(rest.with(axis, to + 1, last[axis]));
      rest = rest.with(axis, from, to);
    }
    pieces.removeIf(EMPTY::equals);
    return pieces;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Box box
        && Arrays.equals(first, box.first)
        && Arrays.equals(last, box.last);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(first) + Arrays.hashCode(last);
  }

  @Override
  public String toString() {
    return "i %s..%s, j %s..%s, k %s..%s"
        .formatted(first[0], last[0], first[1], last[1], first[2], last[2]);
  }
}
