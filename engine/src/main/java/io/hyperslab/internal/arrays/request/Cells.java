package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Single elements of a shape, sorted by their row-major index, each with its slot in the memory.
 * Equal indices keep the order of their slots. Immutable, but for what it remembers.
 */
final class Cells {
  private static final int DIGIT_BITS = 11;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
  private static final int MOST_REMEMBERED = 8;
  private static final int[] NONE = {};

  final Shape shape;
  final long[] indices;
  final int[] slots;

  /** The slots that stand for no cell, ascending. */
  final int[] holes;

  private volatile @Nullable Cells distinct;
  private volatile List<CellPlaces> remembered = List.of();

  private Cells(Shape shape, long[] indices, int[] slots, int[] holes) {
    this.shape = shape;
    this.indices = indices;
    this.slots = slots;
    this.holes = holes;
  }

  /** Takes the cell of each slot, where a negative one is a hole. It overwrites the array. */
  static Cells of(Shape shape, long[] bySlot) {
    int count = 0;
    for (long index : bySlot) {
      count += index < 0 ? 0 : 1;
    }
    int[] slots = new int[count];
    int[] holes = count == bySlot.length ? NONE : new int[bySlot.length - count];
    for (int slot = 0, cell = 0; slot < bySlot.length; slot++) {
      if (bySlot[slot] < 0) {
        holes[slot - cell] = slot;
      } else {
        bySlot[cell] = bySlot[slot];
        slots[cell++] = slot;
      }
    }
    long[] indices = count == bySlot.length ? bySlot : Arrays.copyOf(bySlot, count);
    sort(indices, slots);
    return new Cells(shape, indices, slots, holes);
  }

  /** Sorts keys that are not negative, and their values with them: stably, in linear time. */
  static void sort(long[] keys, int[] values) {
    long differing = 0;
    boolean sorted = true;
    for (int i = 1; i < keys.length; i++) {
      differing |= keys[i] ^ keys[0];
      sorted &= keys[i] >= keys[i - 1];
    }
    if (sorted) {
      return;
    }
    long[] sortedKeys = new long[keys.length];
    int[] sortedValues = new int[keys.length];
    int digitMask = Math.min(DIGIT_MASK, 2 * Integer.highestOneBit(keys.length) - 1);
    for (int shift = 0; shift < Long.SIZE; shift += Integer.bitCount(digitMask)) {
      if ((differing >>> shift & digitMask) != 0) {
        deal(keys, values, shift, digitMask, sortedKeys, sortedValues);
        System.arraycopy(sortedKeys, 0, keys, 0, keys.length);
        System.arraycopy(sortedValues, 0, values, 0, keys.length);
      }
    }
  }

  private static void deal(
      long[] keys, int[] values, int shift, int mask, long[] sortedKeys, int[] sortedValues) {
    int[] starts = new int[mask + 2];
    for (long key : keys) {
      starts[((int) (key >>> shift) & mask) + 1]++;
    }
    for (int digit = 0; digit <= mask; digit++) {
      starts[digit + 1] += starts[digit];
    }
    for (int i = 0; i < keys.length; i++) {
      int to = starts[(int) (keys[i] >>> shift) & mask]++;
      sortedKeys[to] = keys[i];
      sortedValues[to] = values[i];
    }
  }

  int count() {
    return indices.length;
  }

  /** Returns the box from the origin that ends where the furthest cell does, on each axis. */
  Region hull() {
    long[] ends = new long[shape.rank()];
    long rowLength = ends.length == 0 ? 1 : shape.length(ends.length - 1);
    for (int i = 0; i < indices.length; i++) {
      long rowEnd = indices[i] - indices[i] % rowLength + rowLength;
      while (i + 1 < indices.length && indices[i + 1] < rowEnd) {
        i++;
      }
      long rest = indices[i];
      for (int axis = ends.length - 1; axis >= 0; axis--) {
        ends[axis] = Math.max(ends[axis], rest % shape.length(axis) + 1);
        rest /= shape.length(axis);
      }
    }
    return Shape.of(ends).whole();
  }

  /** Returns the cells to write: of those that are the same, the last in the memory. */
  Cells distinct() {
    Cells known = distinct;
    if (known == null) {
      var kept = new BitSet();
      kept.set(0, indices.length);
      for (int i = 1; i < indices.length; i++) {
        if (indices[i] == indices[i - 1]) {
          kept.clear(i - 1);
        }
      }
      known = only(kept);
      distinct = known;
    }
    return known;
  }

  /** Returns the cells that lie within the last axes of an extent. */
  Cells within(Shape extent) {
    var kept = new BitSet();
    for (int i = 0; i < indices.length; i++) {
      boolean inside = true;
      long rest = indices[i];
      for (int axis = shape.rank() - 1; axis >= 0; axis--) {
        inside &= rest % shape.length(axis) < extent.length(extent.rank() - shape.rank() + axis);
        rest /= shape.length(axis);
      }
      kept.set(i, inside);
    }
    return only(kept);
  }

  private Cells only(BitSet kept) {
    if (kept.cardinality() == indices.length) {
      return this;
    }
    long[] fewer = kept.stream().mapToLong(i -> indices[i]).toArray();
    return new Cells(shape, fewer, kept.stream().map(i -> slots[i]).toArray(), holes);
  }

  /** Returns where the cells lie in the last axes of some tiles. Few maps differ in that. */
  CellPlaces in(TileMap tiles) {
    List<CellPlaces> known = remembered;
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).suits(tiles)) {
        return known.get(i);
      }
    }
    var places = new CellPlaces(this, tiles);
    var more = new ArrayList<>(known.subList(0, Math.min(known.size(), MOST_REMEMBERED - 1)));
    more.addFirst(places);
    remembered = more;
    return places;
  }
}
