package io.hyperslab.spark.read;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * The boxes of a file that a query reads, numbered in row-major order. Each axis is cut into spans,
 * and a block is one span of each. No two blocks share a chunk.
 */
final class Blocks implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Smaller chunks are read together. */
  private static final long WANTED_CELLS = 1 << 17;

  /** What stands for a chunk in a variable that has none. */
  private static final int RUN_CELLS = 1 << 10;

  /** For each axis, the start and the end of each span. */
  private final long[][] spans;

  private Blocks(long[][] spans) {
    this.spans = spans;
  }

  /** Keeps, of each chunk, the least box around the cells that the conditions may let pass. */
  static Blocks of(Grid grid, List<Grid.Field> read, List<Expression> conditions)
      throws IOException {
    int rank = grid.shape.rank();
    var filters = new HashMap<Integer, AxisFilter>();
    for (Grid.Field field : grid.fields) {
      AxisFilter filter = field.axis() == Grid.CELLS ? null : AxisFilter.of(conditions, field);
      if (filter != null) {
        filters.put(field.axis(), filter);
      }
    }
    AxisFilter ofFile = filters.get(Grid.FILE);
    if (grid.shape.elementCount() == 0 || (ofFile != null && !ofFile.keeps(0, 1))) {
      return new Blocks(new long[1][0]);
    }
    long[] chunk = chunk(grid.shape, read);
    long[][] spans = new long[rank][];
    long cells = 1;
    for (int axis = 0; axis < rank; axis++) {
      spans[axis] = kept(grid.shape.length(axis), chunk[axis], filters.get(axis));
      if (spans[axis].length == 0) {
        return new Blocks(new long[1][0]);
      }
      cells *= longest(spans[axis]);
    }
    for (int axis = rank - 1; axis >= 0; axis--) {
      cells /= longest(spans[axis]);
      spans[axis] = joined(spans[axis], WANTED_CELLS / cells);
      cells *= longest(spans[axis]);
    }
    return new Blocks(spans);
  }

  /** Where variables differ in their chunks, the largest cost most to read twice. */
  private static long[] chunk(Shape shape, List<Grid.Field> read) {
    return read.stream()
        .filter(field -> field.axis() == Grid.CELLS)
        .flatMap(field -> requireNonNull(field.variable()).encoding().chunk().stream())
        .max(Comparator.comparingLong(Shape::elementCount))
        .orElse(Boxes.stretch(shape, RUN_CELLS))
        .lengths();
  }

  private static long[] kept(long length, long step, @Nullable AxisFilter filter)
      throws IOException {
    var spans = LongStream.builder();
    for (long start = 0; start < length; start += step) {
      long first = start;
      long end = Math.min(length, start + step);
      while (filter != null && first < end && !filter.keeps(first, length)) {
        first++;
      }
      while (filter != null && first < end && !filter.keeps(end - 1, length)) {
        end--;
      }
      if (first < end) {
        spans.add(first).add(end);
      }
    }
    return spans.build().toArray();
  }

  private static long longest(long[] spans) {
    long longest = 0;
    for (int i = 0; i < spans.length; i += 2) {
      longest = Math.max(longest, spans[i + 1] - spans[i]);
    }
    return longest;
  }

  /** Joins spans that touch, up to a length. */
  private static long[] joined(long[] spans, long length) {
    long[] joined = spans.clone();
    int last = 0;
    for (int i = 2; i < spans.length; i += 2) {
      if (spans[i] != joined[last + 1] || spans[i + 1] - joined[last] > length) {
        last += 2;
        joined[last] = spans[i];
      }
      joined[last + 1] = spans[i + 1];
    }
    return Arrays.copyOf(joined, last + 2);
  }

  long count() {
    return Arrays.stream(spans).mapToLong(axis -> axis.length / 2).reduce(1, Math::multiplyExact);
  }

  long cells() {
    long cells = 1;
    for (long[] axis : spans) {
      long length = 0;
      for (int i = 0; i < axis.length; i += 2) {
        length += axis[i + 1] - axis[i];
      }
      cells *= length;
    }
    return cells;
  }

  Region get(long number) {
    long[] start = new long[spans.length];
    long[] counts = new long[spans.length];
    long rest = number;
    for (int axis = spans.length - 1; axis >= 0; axis--) {
      int span = (int) (rest % (spans[axis].length / 2));
      rest /= spans[axis].length / 2;
      start[axis] = spans[axis][2 * span];
      counts[axis] = spans[axis][2 * span + 1] - start[axis];
    }
    return Region.of(start, counts);
  }
}
