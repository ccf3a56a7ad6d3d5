package io.hyperslab.spark.write;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;

/**
 * Sorts a partition's rows by block, so that the shuffle carries a few arrays and not each row. A
 * piece holds, for each of its cells, the place in the block and then the values.
 */
final class Pieces implements Iterator<Tuple2<Long, byte[]>> {
  private static final long HELD_BYTES = 16 << 20;
  private static final int PIECE_OVERHEAD_BYTES = 160;

  /** Spark's Java serializer keeps a hundred pieces alive at a time. */
  private static final int PIECE_BYTES = 256 << 10;

  private final Layout layout;
  private final Iterator<InternalRow> rows;
  private final int cellBytes;

  // For each axis: the last row's index, and the start and length of its block.
  private final int[] indices;
  private final int[] starts;
  private final int[] lengths;
  private final Queue<Map.Entry<Long, ByteBuffer>> ready = new ArrayDeque<>();

  Pieces(Layout layout, Iterator<InternalRow> rows) {
    this.layout = layout;
    this.rows = rows;
    cellBytes = layout.cellBytes();
    indices = new int[layout.axes.length];
    starts = new int[indices.length];
    lengths = new int[indices.length];
  }

  @Override
  public boolean hasNext() {
    return !ready.isEmpty() || rows.hasNext();
  }

  @Override
  public Tuple2<Long, byte[]> next() {
    if (ready.isEmpty()) {
      gather().forEach((number, cells) -> ready.add(Map.entry(number, cells.flip())));
    }
    Map.Entry<Long, ByteBuffer> piece = ready.element();
    int mostBytes = Math.ceilDiv(PIECE_BYTES, cellBytes) * cellBytes;
    byte[] bytes = new byte[Math.min(mostBytes, piece.getValue().remaining())];
    if (!piece.getValue().get(bytes).hasRemaining()) {
      ready.remove();
    }
    return new Tuple2<>(piece.getKey(), bytes);
  }

  private Map<Long, ByteBuffer> gather() {
    var pieces = new HashMap<Long, ByteBuffer>();
    ByteBuffer piece = null;
    long number = 0;
    for (long heldBytes = 0; heldBytes < HELD_BYTES && rows.hasNext(); heldBytes += cellBytes) {
      InternalRow row = rows.next();
      int place = 0;
      for (int axis = 0; axis < indices.length; axis++) {
        int index = layout.find(axis, row, indices[axis]);
        indices[axis] = index;
        if (index < starts[axis] || index >= starts[axis] + lengths[axis]) {
          long step = layout.block.length(axis);
          starts[axis] = (int) (index - index % step);
          lengths[axis] = (int) Math.min(step, layout.shape.length(axis) - starts[axis]);
          piece = null;
        }
        place = place * lengths[axis] + index - starts[axis];
      }
      if (piece == null) {
        number = blockNumber();
        piece = pieces.get(number);
      }
      if (piece == null || piece.remaining() < cellBytes) {
        heldBytes += piece == null ? PIECE_OVERHEAD_BYTES : 0;
        var larger = ByteBuffer.allocate(piece == null ? cellBytes : 2 * piece.capacity());
        piece = (piece == null ? larger : larger.put(piece.flip())).order(ByteOrder.nativeOrder());
        pieces.put(number, piece);
      }
      piece.putInt(place);
      for (Store store : layout.stores) {
        store.put(row, piece);
      }
    }
    return pieces;
  }

  private long blockNumber() {
    long number = 0;
    for (int axis = 0; axis < starts.length; axis++) {
      number = number * layout.blocksAlong(axis) + starts[axis] / layout.block.length(axis);
    }
    return number;
  }
}
