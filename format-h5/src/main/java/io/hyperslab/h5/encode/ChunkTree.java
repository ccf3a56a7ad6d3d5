package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.index.Chunk;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's chunk index. It is always a version 2 B-tree, the one index that serves any number of
 * unlimited axes and that a single pointer can switch.
 *
 * <pre>
 * record = address [size mask:4] position:8*
 * </pre>
 */
public final class ChunkTree {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final int UNFILTERED_TYPE = 10;
  private static final int FILTERED_TYPE = 11;
  private static final int INDEX_CODE = 5;

  private final Shape chunk;
  private final long elementBytes;
  private final int sizeWidth;
  private final int positionAt;
  private final TreeWriter tree;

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

  /** Returns the number of chunks. */
  public long size() {
    return tree.size();
  }

  /** Returns the chunk at a position, which is counted in chunks. */
  public @Nullable Chunk find(long[] position) {
    byte[] record = tree.find(key(position));
    if (record == null) {
      return null;
    }
    long address = Bytes.bitsAt(record, 0, Long.BYTES);
    if (sizeWidth == 0) {
      return new Chunk(address, chunk.elementCount() * elementBytes, 0);
    }
    int skipped = (int) Bytes.bitsAt(record, Long.BYTES + sizeWidth, Integer.BYTES);
    return new Chunk(address, Bytes.bitsAt(record, Long.BYTES, sizeWidth), skipped);
  }

  /** Adds or replaces a chunk that passed through every filter. */
  public void put(long[] position, long address, long storedBytes) {
    Bytes record = new Bytes().u64(address).bits(storedBytes, sizeWidth).padTo(positionAt);
    for (long index : position) {
      record.u64(index);
    }
    tree.put(key(position), record.toArray());
  }

  private TreeWriter.Key key(long[] position) {
    return (records, at) -> {
      int order = 0;
      for (int axis = 0; order == 0 && axis < position.length; axis++) {
        long other = (long) LONG.get(records, at + positionAt + Long.BYTES * axis);
        order = Long.compare(position[axis], other);
      }
      return order;
    };
  }

  /** Takes over a stored index, if it has our parameters, and tells whether it did. */
  public boolean load(Source source, long address) throws IOException {
    return address == UNDEFINED || tree.load(source, address);
  }

  /** Writes what has changed, and returns the dataset's layout message. */
  public byte[] save(Commit commit) throws IOException {
    // HDF5 2.0 insists on the fewest bytes.
    int width = Cursor.widthFor(Arrays.stream(chunk.lengths()).reduce(elementBytes, Math::max));
    Bytes out = new Bytes().u8(4).u8(2).u8(0).u8(chunk.rank() + 1).u8(width);
    for (long length : chunk.lengths()) {
      out.bits(length, width);
    }
    out.bits(elementBytes, width).u8(INDEX_CODE).u32(tree.nodeBytes()).u8(100).u8(40);
    return out.u64(size() == 0 ? UNDEFINED : tree.save(commit)).toArray();
  }
}
