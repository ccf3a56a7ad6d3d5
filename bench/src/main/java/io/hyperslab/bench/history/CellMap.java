package io.hyperslab.bench.history;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One rank's cells of a shape, as flat indices in the order of its memory. */
final class CellMap {
  private static final int MOST_CELLS = Integer.MAX_VALUE - 8;

  private final Shape shape;
  private final long[] cells;

  private CellMap(Shape shape, long[] cells) {
    this.shape = shape;
    this.cells = cells;
  }

  /** Reads the map of a name such as "D1" from a file of E3SM's decompositions. */
  static CellMap read(Communicator world, ArrayFile file, String name) throws IOException {
    try {
      long[] axes = attribute(file, name + ".ndims");
      long[] lengths = attribute(file, name + ".dims");
      if (axes.length != 1 || axes[0] != lengths.length || lengths.length == 0) {
        throw new IllegalArgumentException(
            "ndims is %s, but dims is %s"
                .formatted(Arrays.toString(axes), Arrays.toString(lengths)));
      }
      return of(
          world,
          Shape.of(lengths),
          list(file, name + ".nreqs"),
          list(file, name + ".offsets"),
          list(file, name + ".lengths"));
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new HyperslabException(
          "%s: map %s is malformed: %s".formatted(file.path(), name, e.getMessage()), e);
    }
  }

  private static long[] attribute(ArrayFile file, String name) throws IOException {
    Attribute found =
        file.attribute(Group.ROOT, name)
            .orElseThrow(() -> new IllegalArgumentException("there is no attribute " + name));
    return found.numbers().toLongs();
  }

  private static long[] list(ArrayFile file, String name) throws IOException {
    if (!(file.find(name).orElse(null) instanceof Variable variable) || variable.rank() != 1) {
      throw new IllegalArgumentException("there is no variable " + name + " of one dimension");
    }
    return file.readLongs(variable);
  }

  /** Gives rank r of P the runs of tasks r, r + P, and so on. */
  static CellMap of(
      Communicator world, Shape shape, long[] runsOfTask, long[] offsets, long[] lengths) {
    long runs = 0;
    for (long count : runsOfTask) {
      if (count < 0) {
        throw new IllegalArgumentException("a task has " + count + " runs");
      }
      runs = Math.addExact(runs, count);
    }
    if (runs != offsets.length || runs != lengths.length) {
      throw new IllegalArgumentException(
          "its tasks have %d runs, but there are %d offsets and %d lengths"
              .formatted(runs, offsets.length, lengths.length));
    }
    long[] cells = new long[0];
    int count = 0;
    long allCells = shape.elementCount();
    for (int task = 0, run = 0; task < runsOfTask.length; task++) {
      boolean own = task % world.size() == world.rank();
      for (long end = run + runsOfTask[task]; run < end; run++) {
        if (offsets[run] < 0 || lengths[run] < 0 || lengths[run] > allCells - offsets[run]) {
          throw new IllegalArgumentException(
              "run %d has %d cells from %d, outside the shape %s"
                  .formatted(run, lengths[run], offsets[run], shape));
        }
        if (own) {
          cells = withRoom(cells, count + lengths[run]);
          for (long i = 0; i < lengths[run]; i++) {
            cells[count++] = offsets[run] + i;
          }
        }
      }
    }
    return new CellMap(shape, Arrays.copyOf(cells, count));
  }

  private static long[] withRoom(long[] cells, long count) {
    if (count > MOST_CELLS) {
      throw new IllegalArgumentException("a rank has more than " + MOST_CELLS + " cells");
    }
    return count <= cells.length
        ? cells
        : Arrays.copyOf(cells, Math.clamp(2L * cells.length, (int) count, MOST_CELLS));
  }

  Shape shape() {
    return shape;
  }

  /** Returns the indices themselves, which the caller must not change. */
  long[] cells() {
    return cells;
  }

  /** Returns the cells as boxes along the last axis. */
  List<Region> boxes() {
    int last = shape.rank() - 1;
    List<Region> boxes = new ArrayList<>();
    for (int first = 0, end; first < cells.length; first = end) {
      end = first + 1;
      while (end < cells.length
          && cells[end] == cells[end - 1] + 1
          && cells[end] % shape.length(last) != 0) {
        end++;
      }
      long[] starts = new long[shape.rank()];
      long[] counts = new long[shape.rank()];
      long rest = cells[first];
      for (int axis = last; axis >= 0; rest /= shape.length(axis--)) {
        starts[axis] = rest % shape.length(axis);
        counts[axis] = axis == last ? end - first : 1;
      }
      boxes.add(Region.of(starts, counts));
    }
    return boxes;
  }
}
