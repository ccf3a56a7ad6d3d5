package io.hyperslab.internal.copy;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * The elements of a variable that a copy keeps. Each axis keeps one run of indices, or two across
 * the longitude seam, and the copy holds them end to end.
 *
 * @param axes the runs of each axis
 */
public record Cut(List<List<Run>> axes) {
  /**
   * Evenly spaced indices of the source.
   *
   * @param shift what the copy adds to the coordinates there, so that they rise across a seam
   */
  public record Run(long start, long count, long step, double shift) {
    /** Returns all of an axis. */
    public static Run whole(long length) {
      return new Run(0, length, 1, 0);
    }
  }

  /** Elements of the source, and where they lie in a box of the copy. */
  record Part(Region source, Region inBox) {}

  /** Returns the cut that keeps everything. */
  public static Cut whole(Shape shape) {
    var axes = new ArrayList<List<Run>>();
    for (long length : shape.lengths()) {
      axes.add(List.of(Run.whole(length)));
    }
    return new Cut(axes);
  }

  /** Returns how many indices some runs hold. */
  public static long length(List<Run> runs) {
    return runs.stream().mapToLong(Run::count).sum();
  }

  /** Returns the shape of the copy. */
  public Shape shape() {
    return Shape.of(axes.stream().mapToLong(Cut::length).toArray());
  }

  /** Returns what makes up a box of the copy. */
  List<Part> parts(Region box) {
    var parts = new ArrayList<Part>();
    collect(box, 0, new long[4][axes.size()], parts);
    return parts;
  }

  /** The rows of {@code chosen} hold the source's start, count and step, and the box's start. */
  private void collect(Region box, int axis, long[][] chosen, List<Part> parts) {
    if (axis == axes.size()) {
      parts.add(
          new Part(
              Region.of(chosen[0], chosen[1]).strided(chosen[2]), Region.of(chosen[3], chosen[1])));
      return;
    }
    long offset = 0;
    for (Run run : axes.get(axis)) {
      long first = Math.max(offset, box.start(axis));
      long end = Math.min(offset + run.count, box.start(axis) + box.count(axis));
      if (first < end) {
        chosen[0][axis] = run.start + (first - offset) * run.step;
        chosen[1][axis] = end - first;
        chosen[2][axis] = run.step;
        chosen[3][axis] = first - box.start(axis);
        collect(box, axis + 1, chosen, parts);
      }
      offset += run.count;
    }
  }

  /** Returns the source's index for one of the copy's. */
  long sourceIndex(int axis, long index) {
    long left = index;
    for (Run run : axes.get(axis)) {
      if (left < run.count) {
        return run.start + left * run.step;
      }
      left -= run.count;
    }
    throw new IndexOutOfBoundsException(index);
  }

  /** Returns the shift of the run that holds an index of the copy. */
  double shiftAt(int axis, long index) {
    long end = 0;
    for (Run run : axes.get(axis)) {
      end += run.count;
      if (index < end) {
        return run.shift;
      }
    }
    throw new IndexOutOfBoundsException(index);
  }
}
