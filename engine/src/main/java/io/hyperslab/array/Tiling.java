package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.Placement;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.Serializable;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A {@link Placement} that can travel, and that maps regions to the file's bytes. */
final class Tiling implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Primitive element;
  private final boolean isBigEndian;
  private final long[] lengths;
  private final long[] tile;
  private final long[] stridesBytes;

  // Tiles are mostly evenly spaced, so their offsets are held as arithmetic runs.
  private final long[] runFirstTiles;
  private final long[] runOffsetsBytes;
  private final long[] runStepsBytes;

  Tiling(Primitive element, Shape shape, Placement placement) {
    this.element = element;
    isBigEndian = placement.order() == ByteOrder.BIG_ENDIAN;
    lengths = shape.lengths();
    tile = placement.tile().lengths();
    stridesBytes = placement.stridesBytes().stream().mapToLong(Long::longValue).toArray();
    long[] offsets = placement.tileOffsetsBytes().stream().mapToLong(Long::longValue).toArray();
    var firsts = new ArrayList<Integer>();
    for (int i = 0; i < offsets.length; i++) {
      if (firsts.isEmpty() || step(offsets, i - 1) != step(offsets, firsts.getLast())) {
        firsts.add(i);
      }
    }
    runFirstTiles = firsts.stream().mapToLong(first -> first).toArray();
    runOffsetsBytes = firsts.stream().mapToLong(first -> offsets[first]).toArray();
    runStepsBytes = firsts.stream().mapToLong(first -> step(offsets, first)).toArray();
  }

  private static long step(long[] offsets, int index) {
    return index + 1 < offsets.length ? offsets[index + 1] - offsets[index] : 0;
  }

  Shape shape() {
    return Shape.of(lengths);
  }

  /** Describes the variable with every axis fixed, since nothing detached can grow it. */
  Variable variable(String path) {
    List<Dimension> axes = Arrays.stream(lengths).mapToObj(Dimension::anonymous).toList();
    return new Variable(path, ValueType.of(element), axes, Encoding.defaults());
  }

  /** Tells whether there are several tiles; {@link #transfers} then needs contiguous memory. */
  boolean isCut() {
    boolean cut = false;
    for (int axis = 0; axis < tile.length; axis++) {
      cut |= tile[axis] < lengths[axis];
    }
    return cut;
  }

  /** Returns one transfer for each tile that holds some of a region that is not empty. */
  List<Transfer> transfers(Region region, Slab memory) {
    var transfers = new ArrayList<Transfer>();
    collect(region, memory, 0, new long[tile.length], new long[tile.length], transfers);
    return transfers;
  }

  /** Cuts one axis at the tiles' edges; {@code first} and {@code counts} index the region. */
  private void collect(
      Region region, Slab memory, int axis, long[] first, long[] counts, List<Transfer> out) {
    if (axis == tile.length) {
      out.add(transfer(region, memory, Region.of(first, counts)));
      return;
    }
    for (first[axis] = 0; first[axis] < region.count(axis); first[axis] += counts[axis]) {
      long index = region.start(axis) + first[axis] * region.stride(axis);
      long inTile = Math.ceilDiv(tile[axis] - index % tile[axis], region.stride(axis));
      counts[axis] = Math.min(inTile, region.count(axis) - first[axis]);
      collect(region, memory, axis + 1, first, counts, out);
    }
  }

  private Transfer transfer(Region region, Slab memory, Region piece) {
    long tileNumber = 0;
    long offsetBytes = 0;
    for (int axis = 0; axis < tile.length; axis++) {
      long index = region.start(axis) + piece.start(axis) * region.stride(axis);
      tileNumber = tileNumber * Math.ceilDiv(lengths[axis], tile[axis]) + index / tile[axis];
      offsetBytes += index % tile[axis] * stridesBytes[axis];
    }
    Datatype layout = element;
    for (int axis = tile.length - 1; axis >= 0; axis--) {
      layout =
          Datatype.hvector(piece.count(axis), 1, region.stride(axis) * stridesBytes[axis], layout);
    }
    Slab part =
        isCut()
            ? Datatype.subarray(element, region.shape(), piece)
                .over(memory.contiguous().orElseThrow())
            : memory;
    ByteOrder order = isBigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return new Transfer(tileOffsetBytes(tileNumber) + offsetBytes, layout, part, order);
  }

  private long tileOffsetBytes(long tileNumber) {
    int found = Arrays.binarySearch(runFirstTiles, tileNumber);
    int run = found >= 0 ? found : -found - 2;
    return runOffsetsBytes[run] + (tileNumber - runFirstTiles[run]) * runStepsBytes[run];
  }
}
