package io.hyperslab.pack;

import io.hyperslab.pack.plan.Exact;

/** Builds the types that select from an array of several axes, from the fastest axis outward. */
final class ArrayTypes {
  private ArrayTypes() {}

  static Typemap subarray(Typemap element, Shape array, Region region, Order order) {
    region.requireWithin(array);
    Typemap type = element;
    long stepBytes = element.extentBytes();
    for (int i = 0; i < array.rank(); i++) {
      int axis = order == Order.C ? array.rank() - 1 - i : i;
      long count = region.count(axis);
      long strideBytes = count > 1 ? Exact.times(region.stride(axis), stepBytes) : 0;
      type = type.repeated(count, strideBytes).shifted(Exact.times(region.start(axis), stepBytes));
      stepBytes = Exact.times(stepBytes, array.length(axis));
    }
    return type.resized(0, stepBytes);
  }

  static Typemap darray(
      Typemap element,
      Shape array,
      Distribution[] distributions,
      long[] blockLengths,
      Shape grid,
      int rank,
      Order order) {
    int axes = array.rank();
    if (distributions.length != axes || blockLengths.length != axes) {
      throw new IllegalArgumentException(
          "array %s needs %d distributions and block lengths, but has %d and %d"
              .formatted(array, axes, distributions.length, blockLengths.length));
    }
    if (grid.rank() != axes) {
      throw new IllegalArgumentException(
          "grid %s and array %s differ in their number of axes".formatted(grid, array));
    }
    Region place = grid.block(grid, rank);
    Typemap type = element.resized(0, element.extentBytes());
    for (int i = 0; i < axes; i++) {
      int axis = order == Order.C ? axes - 1 - i : i;
      long length = array.length(axis);
      long block = blockLength(distributions[axis], blockLengths[axis], length, grid.length(axis));
      type = dealt(type, length, block, grid.length(axis), place.start(axis));
    }
    return type;
  }

  private static long blockLength(Distribution how, long asked, long length, long ranks) {
    Checks.notNegative(asked, "a block length");
    long even = Math.max(1, Math.ceilDiv(length, ranks));
    return switch (how) {
      case CYCLIC -> Math.max(1, asked);
      case BLOCK -> {
        if (asked != 0 && asked < even) {
          throw new IllegalArgumentException(
              "%d blocks of %d do not cover an axis of %d".formatted(ranks, asked, length));
        }
        yield Math.max(even, asked);
      }
      case NONE -> {
        if (ranks != 1) {
          throw new IllegalArgumentException(
              "an undistributed axis needs a grid length of 1, not " + ranks);
        }
        yield even;
      }
    };
  }

  /** Returns one rank's blocks of an axis: some whole ones, then perhaps the axis's short last. */
  private static Typemap dealt(Typemap item, long length, long block, long ranks, long place) {
    long stepBytes = item.extentBytes();
    long axisBytes = Exact.times(length, stepBytes);
    long wholeBlocks = length / block;
    long mine = wholeBlocks / ranks + (place < wholeBlocks % ranks ? 1 : 0);
    Blocks blocks = new Blocks(2);
    if (mine > 0) {
      long strideBytes = mine > 1 ? ranks * block * stepBytes : 0;
      blocks.add(item.times(block).repeated(mine, strideBytes), place * block * stepBytes);
    }
    if (wholeBlocks % ranks == place) {
      blocks.add(item.times(length % block), wholeBlocks * block * stepBytes);
    }
    return blocks.madeOf(item).resized(0, axisBytes);
  }
}
