package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.h5.index.ChunkIndex;
import io.hyperslab.h5.index.ChunkIndexes;
import io.hyperslab.h5.message.DataLayoutMessage;
import io.hyperslab.h5.message.DataspaceMessage;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's chunk index. It is always a version 2 B-tree, the one index that serves any number of
 * unlimited axes and that a single pointer can switch.
 *
 * <pre>
 * record = address [size mask:4] position:8*
 * </pre>
 */
public final class ChunkTree implements ChunkIndex, ChunkIndexes.Listing {
  private static final int UNFILTERED_TYPE = 10;
  private static final int FILTERED_TYPE = 11;
  private static final int INDEX_CODE = 5;

  private final Shape chunk;
  private final long elementBytes;
  private final int sizeWidth;
  private final int positionAt;
  private final TreeWriter tree;
  private boolean changed;

  /** Starts an empty index. */
  public ChunkTree(Shape chunk, long elementBytes, boolean filtered) {
    this.chunk = chunk;
    this.elementBytes = elementBytes;
    sizeWidth = filtered ? Cursor.widthFor(chunk.elementCount() * elementBytes) + 1 : 0;
    positionAt = Long.BYTES + (filtered ? sizeWidth + Integer.BYTES : 0);
    tree = new TreeWriter(filtered ? FILTERED_TYPE : UNFILTERED_TYPE, recordBytes());
  }

  /** Returns the size of each chunk's entry. */
  public int recordBytes() {
    return positionAt + Long.BYTES * chunk.rank();
  }

  /** Tells whether an entry has room for a filtered chunk's size. */
  public boolean canState(long sizeBytes) {
    return Cursor.widthFor(sizeBytes) <= sizeWidth;
  }

  /** Returns the number of chunks. */
  public long size() {
    return tree.size();
  }

  /** Returns the chunk at a position, which is counted in chunks. */
  @Override
  public @Nullable Chunk find(long[] position) {
    byte[] record = tree.find(key(position));
    return record == null ? null : chunkOf(record);
  }

  private Chunk chunkOf(byte[] record) {
    long address = Bytes.bitsAt(record, 0, Long.BYTES);
    if (sizeWidth == 0) {
      return new Chunk(address, chunk.elementCount() * elementBytes, 0);
    }
    int skipped = (int) Bytes.bitsAt(record, Long.BYTES + sizeWidth, Integer.BYTES);
    return new Chunk(address, Bytes.bitsAt(record, Long.BYTES, sizeWidth), skipped);
  }

  /** Adds or replaces a chunk that passed through every filter. */
  public void put(long[] position, long address, long storedBytes) {
    put(position, new Chunk(address, storedBytes, 0));
  }

  /** Adds or replaces a chunk. */
  public void put(long[] position, Chunk stored) {
    Bytes record = new Bytes().u64(stored.address());
    if (sizeWidth > 0) {
      record.bits(stored.sizeBytes(), sizeWidth).u32(stored.skippedFilters());
    }
    for (long index : position) {
      record.u64(index);
    }
    tree.put(key(position), record.toArray());
    changed = true;
  }

  /** Removes a chunk, if there is one. */
  public void remove(long[] position) {
    tree.remove(key(position));
    changed = true;
  }

  /** Visits every chunk, in no order. The visitor may change the index. */
  @Override
  public void forEach(ChunkIndexes.ChunkVisitor visitor) throws IOException {
    for (byte[] record : tree.records()) {
      long[] position = new long[chunk.rank()];
      for (int axis = 0; axis < position.length; axis++) {
        position[axis] = Bytes.bitsAt(record, positionAt + Long.BYTES * axis, Long.BYTES);
      }
      visitor.visit(position, chunkOf(record));
    }
  }

  private TreeWriter.Key key(long[] position) {
    return new Position(position, positionAt);
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Position(long[] sought, int atBytes) implements TreeWriter.Key {
    @Override
    public int compareTo(byte[] records, int offsetBytes) {
      int order = 0;
      for (int axis = 0; order == 0 && axis < sought.length; axis++) {
        int at = offsetBytes + atBytes + Long.BYTES * axis;
        order = Long.compare(sought[axis], Bytes.bitsAt(records, at, Long.BYTES));
      }
      return order;
    }
  }

  /**
   * Takes over a stored index of any kind. One that is not in our form is copied, and replaced in
   * the file only if a chunk then changes.
   */
  public void load(Source source, DataLayoutMessage.Chunked layout, DataspaceMessage space)
      throws IOException {
    boolean filtered = sizeWidth > 0;
    boolean skipsEdges = filtered && !layout.filtersEdges();
    if (layout.indexAddress() != UNDEFINED
        && (layout.indexType() != DataLayoutMessage.IndexType.BTREE_V2
            || skipsEdges
            || !tree.load(source, layout.indexAddress()))) {
      ChunkIndexes.forEach(
          source,
          layout,
          space,
          filtered,
          (position, stored) -> {
            if (size() * recordBytes() > Limits.HEAP_BYTES) {
              throw Limits.tooLarge("the index of its chunks", size() * recordBytes());
            }
            boolean isRaw = skipsEdges && passesEdge(position, space.shape());
            put(position, isRaw ? new Chunk(stored.address(), stored.sizeBytes(), -1) : stored);
          });
    }
    // Our layout has no rule for edges, so each such chunk says that it skipped the filters.
    changed = skipsEdges;
  }

  private boolean passesEdge(long[] position, Shape shape) {
    for (int axis = 0; axis < position.length; axis++) {
      if ((position[axis] + 1) * chunk.length(axis) > shape.length(axis)) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether the index differs from the one that was loaded. */
  public boolean isChanged() {
    return changed;
  }

  /** Gives up the index's own structures. */
  public void free(Commit commit) {
    tree.free(commit);
  }

  /** Writes what has changed, and returns the dataset's layout message. */
  public byte[] save(Commit commit) throws IOException {
    // HDF5 2.0 insists on the fewest bytes.
    long largest = elementBytes;
    for (long length : chunk.lengths()) {
      largest = Math.max(largest, length);
    }
    int width = Cursor.widthFor(largest);
    if (size() == 0) {
      tree.free(commit);
    }
    Bytes out = new Bytes().u8(4).u8(2).u8(0).u8(chunk.rank() + 1).u8(width);
    for (long length : chunk.lengths()) {
      out.bits(length, width);
    }
    out.bits(elementBytes, width).u8(INDEX_CODE).u32(tree.nodeBytes()).u8(100).u8(40);
    return out.u64(size() == 0 ? UNDEFINED : tree.save(commit)).toArray();
  }
}
