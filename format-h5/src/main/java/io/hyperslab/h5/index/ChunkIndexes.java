package io.hyperslab.h5.index;

import io.hyperslab.h5.disk.BTreeV1;
import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.Arrays;

/** Opens the index that a layout message names. */
public final class ChunkIndexes {
  private ChunkIndexes() {}

  /** Reads the index's header; the rest is read as chunks are sought. */
  public static ChunkIndex open(
      Source source, DataLayoutMessage.Chunked layout, DataspaceMessage space, boolean filtered)
      throws IOException {
    long address = layout.indexAddress();
    if (address == Source.UNDEFINED) {
      return _ -> null;
    }
    Shape chunk = layout.chunk();
    long chunkBytes = chunk.elementCount() * layout.elementBytes();
    var entries = new EntryFormat(filtered, chunkBytes);
    return switch (layout.indexType()) {
      case BTREE_V1 -> oldTree(source, address, chunk);
      case BTREE_V2 -> newTree(new BTreeV2(source, address, filtered ? 11 : 10), entries);
      case SINGLE_CHUNK -> {
        if (Numbering.of(source, layout, space, 0).count() > 1) {
          throw source.corrupt(address, "a single chunk does not cover its dataset");
        }
        yield _ -> new Chunk(address, layout.singleBytes(), layout.singleSkippedFilters());
      }
      case IMPLICIT -> {
        Numbering numbering = Numbering.of(source, layout, space, 0);
        if (numbering.count() > (Long.MAX_VALUE - address) / chunkBytes) {
          throw source.corrupt(address, "implicitly indexed chunks take 2^63 bytes or more");
        }
        yield position -> new Chunk(address + numbering.of(position) * chunkBytes, chunkBytes, 0);
      }
      case FIXED_ARRAY ->
          new FixedArray(source, address, entries, Numbering.of(source, layout, space, 0));
      case EXTENSIBLE_ARRAY ->
          new ExtensibleArray(source, address, entries, Numbering.of(source, layout, space, 1));
    };
  }

  /** Keys are {@code size:4 mask:4}, then the chunk's first element on each axis, then a zero. */
  private static ChunkIndex oldTree(Source source, long address, Shape chunk) {
    var tree = new BTreeV1(source, address, 1, 16 + 8 * chunk.rank());
    return position -> {
      long[] corner = new long[position.length];
      Arrays.setAll(corner, axis -> position[axis] * chunk.length(axis));
      BTreeV1.Entry entry = tree.floor(key -> compare(corner, key.skip(8)));
      if (entry == null) {
        return null;
      }
      Cursor key = entry.key();
      var found = new Chunk(entry.address(), key.u32(), (int) key.u32());
      Cursor stored = key.copy();
      for (int axis = 0; axis < corner.length; axis++) {
        stored.require(
            stored.unsigned(8) % chunk.length(axis) == 0, "places a chunk off the grid of chunks");
      }
      return compare(corner, key) == 0 ? found : null;
    };
  }

  /** Records are an array's entry, then the chunk's position. */
  private static ChunkIndex newTree(BTreeV2 tree, EntryFormat entries) {
    return position -> {
      int entryBytes = tree.recordBytes() - 8 * position.length;
      Cursor record = tree.find(key -> compare(position, key.skip(entryBytes)));
      return record == null ? null : entries.read(record, entryBytes);
    };
  }

  private static int compare(long[] sought, Cursor key) throws IOException {
    for (long index : sought) {
      int order = Long.compareUnsigned(index, key.bits(8));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
