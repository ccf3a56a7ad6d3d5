package io.hyperslab.cdf.classic;

import io.hyperslab.internal.arrays.format.ElementForm;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Shape;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A classic variable as one tile, whose records lie a record's size apart. */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record ClassicTiles(Shape shape, long[] stridesBytes, ElementForm element, Tile.Plain start)
    implements TileMap {
  static ClassicTiles of(StoredVariable variable, ClassicState state) {
    return new ClassicTiles(
        variable.shape(state.records),
        variable.stridesBytes(state.sections.recordStrideBytes()),
        ElementForm.of(variable.type.primitive, ByteOrder.BIG_ENDIAN),
        new Tile.Plain(state.sections.begin(variable)));
  }

  @Override
  public @Nullable Shape chunk() {
    return null;
  }

  @Override
  public Tile find(long[] position) {
    return start;
  }
}
