package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.storage.CellTransfer;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where some {@link Cells} lie in tiles of one shape and spacing: worked out once, and then good
 * for every variable and record that is stored alike. Immutable.
 */
final class CellPlaces {
  private static final int REACH_BITS = 30;

  /**
   * The cells of one tile, or of one gibibyte of it.
   *
   * @param position the tile's position along the cells' axes
   * @param baseBytes where in the tile the places count from
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  record Cluster(long[] position, long baseBytes, CellTransfer.Places places) {}

  final List<Cluster> clusters = new ArrayList<>();
  private final Shape shape;
  private final long[] tile;
  private final long[] stridesBytes;

  CellPlaces(Cells cells, TileMap tiles) {
    shape = cells.shape;
    tile = new long[shape.rank()];
    stridesBytes = new long[tile.length];
    for (int axis = 0; axis < tile.length; axis++) {
      tile[axis] = tileLength(tiles, axis);
      stridesBytes[axis] = strideBytes(tiles, axis);
    }
    long[] numbers = new long[cells.count()];
    long[] offsetsBytes = new long[numbers.length];
    locate(cells.indices, numbers, offsetsBytes);
    int[] slots = cells.slots;
    if (!Arrays.equals(tile, shape.lengths())) {
      int[] order = new int[numbers.length];
      Arrays.setAll(order, i -> i);
      Cells.sort(numbers, order);
      long[] unsorted = offsetsBytes.clone();
      slots = new int[order.length];
      for (int i = 0; i < order.length; i++) {
        offsetsBytes[i] = unsorted[order[i]];
        slots[i] = cells.slots[order[i]];
      }
    }
    cluster(numbers, offsetsBytes, slots);
  }

  private long tileLength(TileMap tiles, int axis) {
    Shape chunk = tiles.chunk();
    long length = shape.length(axis);
    return chunk == null
        ? length
        : Math.min(length, chunk.length(chunk.rank() - tile.length + axis));
  }

  private long strideBytes(TileMap tiles, int axis) {
    long[] all = tiles.stridesBytes();
    return all[all.length - tile.length + axis];
  }

  boolean suits(TileMap tiles) {
    for (int axis = 0; axis < tile.length; axis++) {
      if (tile[axis] != tileLength(tiles, axis) || stridesBytes[axis] != strideBytes(tiles, axis)) {
        return false;
      }
    }
    return true;
  }

  /** Finds each cell's tile, and its place there. It divides once for each row of a tile. */
  private void locate(long[] indices, long[] numbers, long[] offsetsBytes) {
    int last = tile.length - 1;
    for (int i = 0; i < indices.length && last >= 0; ) {
      long first = indices[i];
      long rest = first;
      long number = 0;
      long offsetBytes = 0;
      long tilesAfter = 1;
      for (int axis = last; axis >= 0; axis--) {
        long index = rest % shape.length(axis);
        number += index / tile[axis] * tilesAfter;
        offsetBytes += index % tile[axis] * stridesBytes[axis];
        tilesAfter *= Math.ceilDiv(shape.length(axis), tile[axis]);
        rest /= shape.length(axis);
      }
      long column = first % shape.length(last);
      long end = first + Math.min(tile[last] - column % tile[last], shape.length(last) - column);
      for (; i < indices.length && indices[i] < end; i++) {
        numbers[i] = number;
        offsetsBytes[i] = offsetBytes + (indices[i] - first) * stridesBytes[last];
      }
    }
  }

  private void cluster(long[] numbers, long[] offsetsBytes, int[] slots) {
    int[] near = new int[numbers.length];
    for (int from = 0, to = 0; from < near.length; from = to) {
      long baseBytes = offsetsBytes[from];
      int bits = 1 << REACH_BITS;
      while (to < near.length
          && numbers[to] == numbers[from]
          && (offsetsBytes[to] - baseBytes) >>> REACH_BITS == 0) {
        near[to] = (int) (offsetsBytes[to] - baseBytes);
        bits |= near[to++];
      }
      long[] position = new long[tile.length];
      long rest = numbers[from];
      for (int axis = tile.length - 1; axis >= 0; axis--) {
        long across = Math.ceilDiv(shape.length(axis), tile[axis]);
        position[axis] = rest % across;
        rest /= across;
      }
      clusters.add(
          new Cluster(
              position,
              baseBytes,
              new CellTransfer.Places(near, Integer.lowestOneBit(bits), slots, from, to)));
    }
  }
}
