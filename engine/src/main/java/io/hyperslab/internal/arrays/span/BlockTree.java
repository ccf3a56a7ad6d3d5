package io.hyperslab.internal.arrays.span;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A union of blocks, as HDF5 lists one: any two either have the same range on the first axis, and
 * then likewise on the rest, or the earlier ends before the later starts.
 */
public final class BlockTree implements ElementSet {
  private final Level root;
  private final long[] starts;
  private final long[] ends;

  /**
   * The ranges on one axis, under one range of each earlier axis.
   *
   * @param before the elements in all earlier ranges, and in the end in all
   * @param below for each range the next axis, unless this is the last
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  private record Level(long[] firsts, long[] lasts, long[] before, List<Level> below) {
    long count() {
      return before[firsts.length];
    }

    long countPerIndex(int range) {
      return below.isEmpty() ? 1 : below.get(range).count();
    }
  }

  private BlockTree(int rank, List<long[]> blocks) {
    starts = new long[rank];
    ends = new long[rank];
    Arrays.fill(starts, Long.MAX_VALUE);
    root = level(blocks, 0);
  }

  /**
   * Returns the union of one or more blocks, as a grid if it is one.
   *
   * @param blocks each has its first index on every axis, and then its last
   * @throws IllegalArgumentException if they overlap or are out of order
   * @throws ArithmeticException if they hold 2^63 elements or more
   */
  public static ElementSet of(int rank, List<long[]> blocks) {
    var tree = new BlockTree(rank, blocks);
    var axes = new ArrayList<Stripes>();
    for (List<Level> levels = List.of(tree.root); !levels.isEmpty(); ) {
      Stripes first = stripes(levels.getFirst());
      if (first == null || !levels.stream().allMatch(level -> first.equals(stripes(level)))) {
        return tree;
      }
      axes.add(first);
      levels = levels.stream().flatMap(level -> level.below.stream()).toList();
    }
    return new RegularSet(axes);
  }

  private static @Nullable Stripes stripes(Level level) {
    long[] firsts = level.firsts;
    long block = level.lasts[0] - firsts[0] + 1;
    long stride = firsts.length == 1 ? block : firsts[1] - firsts[0];
    for (int i = 1; i < firsts.length; i++) {
      if (firsts[i] - firsts[i - 1] != stride || level.lasts[i] - firsts[i] + 1 != block) {
        return null;
      }
    }
    return new Stripes(firsts[0], stride, block, block * firsts.length);
  }

  private Level level(List<long[]> blocks, int axis) {
    int lastAt = rank() + axis;
    long[][] ranges = new long[3][blocks.size() + 1];
    var below = new ArrayList<Level>();
    int count = 0;
    for (int from = 0, to = 1; from < blocks.size(); from = to++, count++) {
      long first = blocks.get(from)[axis];
      long last = blocks.get(from)[lastAt];
      if (last < first || (count > 0 && first <= ranges[1][count - 1])) {
        throw new IllegalArgumentException("blocks that overlap or are out of order");
      }
      long each = 1;
      if (axis + 1 < rank()) {
        while (to < blocks.size()
            && blocks.get(to)[axis] == first
            && blocks.get(to)[lastAt] == last) {
          to++;
        }
        below.add(level(blocks.subList(from, to), axis + 1));
        each = below.getLast().count();
      }
      starts[axis] = Math.min(starts[axis], first);
      ends[axis] = Math.max(ends[axis], Math.addExact(last, 1));
      ranges[0][count] = first;
      ranges[1][count] = last;
      ranges[2][count + 1] =
          Math.addExact(ranges[2][count], Math.multiplyExact(last - first + 1, each));
    }
    return new Level(
        Arrays.copyOf(ranges[0], count),
        Arrays.copyOf(ranges[1], count),
        Arrays.copyOf(ranges[2], count + 1),
        below);
  }

  @Override
  public int rank() {
    return starts.length;
  }

  @Override
  public long count() {
    return root.count();
  }

  @Override
  public long start(int axis) {
    return starts[axis];
  }

  @Override
  public long end(int axis) {
    return ends[axis];
  }

  @Override
  public long numberOf(long[] index) {
    long number = 0;
    Level level = root;
    for (long at : index) {
      int range = lastUpTo(level.firsts, at);
      if (range < 0 || at > level.lasts[range]) {
        return -1;
      }
      number += level.before[range] + (at - level.firsts[range]) * level.countPerIndex(range);
      level = level.below.isEmpty() ? level : level.below.get(range);
    }
    return number;
  }

  @Override
  public void locate(long number, long[] index) {
    long rest = number;
    Level level = root;
    for (int axis = 0; axis < index.length; axis++) {
      int range = lastUpTo(level.before, rest);
      rest -= level.before[range];
      index[axis] = level.firsts[range] + rest / level.countPerIndex(range);
      rest %= level.countPerIndex(range);
      level = level.below.isEmpty() ? level : level.below.get(range);
    }
  }

  private static int lastUpTo(long[] ascending, long key) {
    int found = Arrays.binarySearch(ascending, key);
    return found >= 0 ? found : -found - 2;
  }
}
