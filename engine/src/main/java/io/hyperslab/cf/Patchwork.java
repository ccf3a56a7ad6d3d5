package io.hyperslab.cf;

import io.hyperslab.pack.Region;
import java.io.IOException;
import java.util.List;

/** Assembles an array from boxes of a file: one for each choice of a run on every axis. */
final class Patchwork {
  private final List<List<Axis.Run>> runs;
  private final int[] strides;
  private final long[] start;
  private final long[] counts;

  interface Source {
    Object read(Region region) throws IOException;
  }

  /** The lengths are those of an array that is not empty. */
  Patchwork(List<List<Axis.Run>> runs, long[] lengths) {
    this.runs = runs;
    strides = new int[lengths.length];
    start = new long[lengths.length];
    counts = new long[lengths.length];
    int stride = 1;
    for (int axis = lengths.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= (int) lengths[axis];
    }
  }

  void gather(Source source, Object target) throws IOException {
    gather(source, target, 0, 0);
  }

  private void gather(Source source, Object target, int axis, int corner) throws IOException {
    if (axis == strides.length) {
      place(source.read(Region.of(start, counts)), 0, target, corner, 0);
      return;
    }
    int next = corner;
    for (Axis.Run run : runs.get(axis)) {
      start[axis] = run.start();
      counts[axis] = run.count();
      gather(source, target, axis + 1, next);
      next += (int) run.count() * strides[axis];
    }
  }

  /** Copies a box's rows, and returns the index of the first element that is left. */
  private int place(Object box, int from, Object target, int to, int axis) {
    int count = (int) counts[axis];
    if (axis == strides.length - 1) {
      System.arraycopy(box, from, target, to, count);
      return from + count;
    }
    int next = from;
    for (int i = 0; i < count; i++) {
      next = place(box, next, target, to + i * strides[axis], axis + 1);
    }
    return next;
  }
}
