package io.hyperslab.array;

import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The tiles of a variable in a {@link WritePlan}: a map that can travel, and never changes. */
final class PlannedTiles implements TileMap, Serializable {
  private static final long serialVersionUID = 1L;

  private final Primitive element;
  private final boolean isBigEndian;
  private final long[] lengths;
  private final long @Nullable [] chunk;
  private final long[] stridesBytes;

  // Tiles are mostly evenly spaced, so their offsets are held as arithmetic runs.
  private final long[] runFirstTiles;
  private final long[] runOffsetsBytes;
  private final long[] runStepsBytes;

  /** Takes down where all tiles of a map lie, which must be plain and hold one primitive. */
  PlannedTiles(Primitive element, TileMap tiles) throws IOException {
    this.element = element;
    isBigEndian = tiles.element().order() == ByteOrder.BIG_ENDIAN;
    lengths = tiles.shape().lengths();
    Shape tile = tiles.chunk();
    chunk = tile == null ? null : tile.lengths();
    stridesBytes = tiles.stridesBytes();
    var all = LongStream.builder();
    for (var walk = new ChunkWalk(tiles.shape().whole(), tile == null ? tiles.shape() : tile);
        walk.next(); ) {
      all.add(((Tile.Plain) tiles.find(walk.position())).offsetBytes());
    }
    long[] offsets = all.build().toArray();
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

  /** Describes the variable with every axis fixed, since nothing detached can grow it. */
  Variable variable(String path) {
    List<Dimension> axes = Arrays.stream(lengths).mapToObj(Dimension::anonymous).toList();
    return new Variable(path, ValueType.of(element), axes, Encoding.defaults());
  }

  @Override
  public Shape shape() {
    return Shape.of(lengths);
  }

  @Override
  public @Nullable Shape chunk() {
    return chunk == null ? null : Shape.of(chunk);
  }

  @Override
  public long[] stridesBytes() {
    return stridesBytes;
  }

  @Override
  public ElementForm element() {
    return ElementForm.of(element, isBigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public Tile find(long[] position) {
    long number = 0;
    for (int axis = 0; chunk != null && axis < chunk.length; axis++) {
      number = number * Math.ceilDiv(lengths[axis], chunk[axis]) + position[axis];
    }
    int found = Arrays.binarySearch(runFirstTiles, number);
    int run = found >= 0 ? found : -found - 2;
    return new Tile.Plain(
        runOffsetsBytes[run] + (number - runFirstTiles[run]) * runStepsBytes[run]);
  }
}
