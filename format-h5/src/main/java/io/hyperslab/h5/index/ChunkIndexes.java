package io.hyperslab.h5.index;

import io.hyperslab.h5.disk.BTreeV1;
import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Trail;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.Arrays;

/** Opens the index that a layout message names. */
public final class ChunkIndexes {
  private static final String OFF_GRID = "places a chunk off the grid of chunks";

  private ChunkIndexes() {}

  /** Receives chunks with their positions, which are counted in chunks. */
  @FunctionalInterface
  public interface ChunkVisitor {
    /** Takes one chunk; the array becomes the visitor's. */
    void visit(long[] position, Chunk chunk) throws IOException;
  }

  /** All the chunks of one dataset. */
  @FunctionalInterface
  public interface Listing {
    /** Visits each of them. */
    void forEach(ChunkVisitor visitor) throws IOException;
  }

  /** Visits the chunks that lie within a dataset's extent. A tree is walked, however sparse. */
  public static void forEach(
      Source source,
      DataLayoutMessage.Chunked layout,
      DataspaceMessage space,
      boolean filtered,
      ChunkVisitor visitor)
      throws IOException {
    if (layout.indexAddress() == Source.UNDEFINED) {
      return;
    }
    Shape chunk = layout.chunk();
    ChunkIndex index = open(source, layout, space, filtered);
    ChunkVisitor inside =
        (position, found) -> {
          for (int axis = 0; axis < position.length; axis++) {
            if (position[axis] >= Math.ceilDiv(space.shape().length(axis), chunk.length(axis))) {
              return;
            }
          }
          visitor.visit(position, found);
        };
    switch (layout.indexType()) {
      case BTREE_V1 -> walkOldTree(source, layout, inside);
      case BTREE_V2 -> walkNewTree(source, layout, filtered, inside);
      default -> {
        for (var walk = new ChunkWalk(space.shape().whole(), chunk); walk.next(); ) {
          Chunk found = index.find(walk.position());
          if (found != null) {
            visitor.visit(walk.position(), found);
          }
        }
      }
    }
  }

  private static void walkOldTree(
      Source source, DataLayoutMessage.Chunked layout, ChunkVisitor visitor) throws IOException {
    Shape chunk = layout.chunk();
    new BTreeV1(source, layout.indexAddress(), 1, 16 + 8 * chunk.rank())
        .forEach(
            new Trail(source, "a chunk index"),
            entry -> {
              Cursor key = entry.key();
              var found = new Chunk(entry.address(), key.u32(), (int) key.u32());
              long[] position = new long[chunk.rank()];
              for (int axis = 0; axis < position.length; axis++) {
                long corner = key.unsigned(8);
                key.require(corner % chunk.length(axis) == 0, OFF_GRID);
                position[axis] = corner / chunk.length(axis);
              }
              visitor.visit(position, found);
              return true;
            });
  }

  private static void walkNewTree(
      Source source, DataLayoutMessage.Chunked layout, boolean filtered, ChunkVisitor visitor)
      throws IOException {
    Shape chunk = layout.chunk();
    var entries = new EntryFormat(filtered, chunk.elementCount() * layout.elementBytes());
    var tree = new BTreeV2(source, layout.indexAddress(), filtered ? 11 : 10);
    int entryBytes = tree.recordBytes() - 8 * chunk.rank();
    tree.forEach(record -> {
      Chunk found = entries.read(record.slice(entryBytes, "a chunk's entry"), entryBytes);
      long[] position = new long[chunk.rank()];
      for (int axis = 0; axis < position.length; axis++) {
        position[axis] = record.unsigned(8);
      }
      if (found != null) {
        visitor.visit(position, found);
      }
      return true;
    });
  }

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
        stored.require(stored.unsigned(8) % chunk.length(axis) == 0, OFF_GRID);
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
