package io.hyperslab.spark.write;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.pack.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;

/** A box of the grid while its pieces come in. Cells that none gives keep their fill values. */
final class Block {
  final Region region;

  /** The bytes of each variable. */
  final byte[][] values;

  private final Layout layout;
  private final BitSet given = new BitSet();

  Block(Layout layout, long number) {
    this.layout = layout;
    region = layout.region(number);
    values = new byte[layout.stores.length][];
    for (int i = 0; i < values.length; i++) {
      Store store = layout.stores[i];
      byte[] fill = new byte[store.width()];
      store.putFill(ByteBuffer.wrap(fill).order(ByteOrder.nativeOrder()));
      values[i] = new byte[Math.toIntExact(region.elementCount() * fill.length)];
      ChunkBuffer.spread(fill, values[i], values[i].length);
    }
  }

  void add(byte[] piece) {
    ByteBuffer cells = ByteBuffer.wrap(piece).order(ByteOrder.nativeOrder());
    for (int at = 0; at < piece.length; ) {
      int place = cells.getInt(at);
      if (given.get(place)) {
        throw new IllegalArgumentException(
            "the cell " + layout.show(region, place) + " is given twice");
      }
      given.set(place);
      at += Integer.BYTES;
      for (int i = 0; i < values.length; i++) {
        int width = layout.stores[i].width();
        System.arraycopy(piece, at, values[i], place * width, width);
        at += width;
      }
    }
  }
}
