package io.hyperslab.array;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Views an array of arrays as the concatenation of its rows, without copying. */
final class NestedArrays {
  private NestedArrays() {}

  /** Requires a rectangular array of the region's shape, axes of length 1 aside. */
  static Slab slab(Object[] nested, Region region) {
    var lengths = new ArrayList<Long>();
    var rows = new ArrayList<Slab>();
    collect(nested, 0, lengths, rows);
    List<Long> wanted = Arrays.stream(region.shape().lengths()).boxed().toList();
    if (!region.isEmpty() && !squeezed(lengths).equals(squeezed(wanted))) {
      throw new IllegalArgumentException(
          "the nested array has the shape %s, but the region has %s".formatted(lengths, wanted));
    }
    return Slab.concat(rows.toArray(new Slab[0]));
  }

  private static List<Long> squeezed(List<Long> lengths) {
    return lengths.stream().filter(length -> length != 1).toList();
  }

  private static void collect(Object array, int depth, List<Long> lengths, List<Slab> rows) {
    switch (array) {
      case byte[] row -> rows.add(Slab.of(row));
      case short[] row -> rows.add(Slab.of(row));
      case int[] row -> rows.add(Slab.of(row));
      case long[] row -> rows.add(Slab.of(row));
      case float[] row -> rows.add(Slab.of(row));
      case double[] row -> rows.add(Slab.of(row));
      case Object[] level when level.getClass().componentType().isArray() -> {}
      case null, default ->
          throw new IllegalArgumentException(
              "a nested array must hold rows of primitive numbers, not "
                  + (array == null ? "null" : array.getClass().getSimpleName()));
    }
    long length = Array.getLength(array);
    if (depth == lengths.size()) {
      lengths.add(length);
    } else if (lengths.get(depth) != length) {
      throw new IllegalArgumentException(
          "the nested array is ragged: axis %s has the lengths %s and %s"
              .formatted(depth, lengths.get(depth), length));
    }
    if (array instanceof Object[] level) {
      for (Object inner : level) {
        collect(inner, depth + 1, lengths, rows);
      }
    }
  }
}
