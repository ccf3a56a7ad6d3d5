package io.hyperslab.spark.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * The grid that rows fall into, cut into the blocks that tasks assemble. Where the file has chunks,
 * a block is one.
 */
@DefaultSerializer(JavaSerializer.class) // Kryo, if a session uses it, cannot handle records.
final class Layout implements Serializable {
  private static final long serialVersionUID = 1L;

  final Field[] axes;
  final Store[] stores;
  final Shape shape;
  final Shape block;

  @SuppressWarnings("serial") // They are numbers or strings.
  final Object[][] coordinates;

  Layout(Field[] axes, Object[][] coordinates, Shape block, Store[] stores) {
    this.axes = axes;
    this.coordinates = coordinates;
    this.block = block;
    this.stores = stores;
    shape = shapeOf(coordinates);
  }

  static Shape shapeOf(Object[][] coordinates) {
    return Shape.of(Arrays.stream(coordinates).mapToLong(keys -> keys.length).toArray());
  }

  static IllegalStateException changed(Field field) {
    return new IllegalStateException(
        "the column '%s' has a value that it lacked on the first pass; cache or checkpoint the DataFrame"
            .formatted(field.name()));
  }

  /** Finds a row's index on an axis. Rows mostly come in order, so it looks near the last first. */
  int find(int axis, InternalRow row, int last) {
    Object key = axes[axis].key(row);
    Object[] keys = coordinates[axis];
    if (key.equals(keys[last])) {
      return last;
    }
    int index =
        last + 1 < keys.length && key.equals(keys[last + 1])
            ? last + 1
            : Arrays.binarySearch(keys, key);
    if (index < 0) {
      throw changed(axes[axis]);
    }
    return index;
  }

  long blocksAlong(int axis) {
    return Math.ceilDiv(shape.length(axis), block.length(axis));
  }

  long blockCount() {
    return IntStream.range(0, axes.length)
        .mapToLong(this::blocksAlong)
        .reduce(1, Math::multiplyExact);
  }

  /** Returns the bytes of a cell in a {@link Pieces piece}: its place, and its values. */
  int cellBytes() {
    return Integer.BYTES + Arrays.stream(stores).mapToInt(Store::width).sum();
  }

  /** Returns a block, cut off at the edges. */
  Region region(long number) {
    long[] start = new long[axes.length];
    long[] counts = new long[axes.length];
    long rest = number;
    for (int axis = axes.length - 1; axis >= 0; axis--) {
      start[axis] = rest % blocksAlong(axis) * block.length(axis);
      counts[axis] = Math.min(block.length(axis), shape.length(axis) - start[axis]);
      rest /= blocksAlong(axis);
    }
    return Region.of(start, counts);
  }

  /** Spells the coordinates of a cell of a region. */
  String show(Region region, int place) {
    String[] parts = new String[axes.length];
    long rest = place;
    for (int axis = axes.length - 1; axis >= 0; axis--) {
      parts[axis] =
          axes[axis].show(
              coordinates[axis][(int) (region.start(axis) + rest % region.count(axis))]);
      rest /= region.count(axis);
    }
    return "(" + String.join(", ", parts) + ")";
  }
}
