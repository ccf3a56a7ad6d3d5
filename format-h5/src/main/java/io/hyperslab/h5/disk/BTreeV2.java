package io.hyperslab.h5.disk;

import io.hyperslab.CorruptFileException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A version 2 B-tree of fixed-size records. Any thread may call.
 *
 * <pre>
 * header   = "BTHD" 0 type nodeSize:4 recordSize:2 depth:2 split merge root count:2 total checksum
 * internal = "BTIN" 0 type record* (child count [total])* checksum
 * leaf     = "BTLF" 0 type record* checksum
 * </pre>
 */
public final class BTreeV2 {
  private static final String NODE = "a version 2 B-tree node";
  private static final int PREFIX_BYTES = 6;
  private static final int OVERHEAD_BYTES = PREFIX_BYTES + Cursor.CHECKSUM_BYTES;

  private final Source source;
  private final int type;
  private final int recordBytes;
  private final int depth;
  private final long rootAddress;
  private final int rootCount;
  private final int countBytes;
  private final long[] capacities;
  private final int[] pointerBytes;

  /** Reads the header of a tree that must hold records of the given type. */
  public BTreeV2(Source source, long address, int type) throws IOException {
    this.source = source;
    this.type = type;
    long sizeBytes = 22L + source.addressBytes() + source.lengthBytes();
    Cursor in = source.cachedChecked(address, sizeBytes, "a version 2 B-tree header");
    in.signature("BTHD").version(0, 0);
    in.require(in.u8() == type, "belongs to another kind of tree");
    long roomBytes = in.u32() - OVERHEAD_BYTES;
    recordBytes = in.u16();
    depth = in.u16();
    rootAddress = in.skip(2).address();
    rootCount = in.u16();
    in.require(recordBytes > 0 && roomBytes >= recordBytes, "has nodes too small for a record");
    in.require(depth <= Limits.TREE_DEPTH, "is too deep");
    capacities = new long[depth + 1];
    pointerBytes = new int[depth + 1];
    capacities[0] = roomBytes / recordBytes;
    countBytes = Cursor.widthFor(capacities[0]);
    long below = capacities[0];
    for (int level = 1; level <= depth; level++) {
      pointerBytes[level] =
          source.addressBytes() + countBytes + (level > 1 ? Cursor.widthFor(below) : 0);
      capacities[level] = (roomBytes - pointerBytes[level]) / (recordBytes + pointerBytes[level]);
      below = (capacities[level] + 1) * below + capacities[level];
    }
  }

  /** Returns where the top node lies. */
  public long rootAddress() {
    return rootAddress;
  }

  /** Returns the size of each record. */
  public int recordBytes() {
    return recordBytes;
  }

  /** Returns the first record that the probe calls equal. */
  public @Nullable Cursor find(Probe probe) throws IOException {
    var found = new ArrayList<Cursor>(1);
    search(probe, record -> !found.add(record));
    return found.isEmpty() ? null : found.getFirst();
  }

  /** Visits every record in order, and tells whether it reached the end. */
  public boolean forEach(Visitor<Cursor> visitor) throws IOException {
    return search(_ -> 0, visitor);
  }

  /** Visits the records that the probe calls equal, and tells whether it reached their end. */
  public boolean search(Probe probe, Visitor<Cursor> visitor) throws IOException {
    return rootAddress == Source.UNDEFINED
        || new Search(probe, visitor).node(rootAddress, depth, rootCount);
  }

  private final class Search {
    private final Trail trail = new Trail(source, "a version 2 B-tree");
    private final Probe probe;
    private final Visitor<Cursor> visitor;

    Search(Probe probe, Visitor<Cursor> visitor) {
      this.probe = probe;
      this.visitor = visitor;
    }

    boolean node(long address, int level, long count) throws IOException {
      if (count > capacities[level]) {
        throw source.corrupt(address, NODE + " cannot hold its " + count + " records");
      }
      long pointersAt = PREFIX_BYTES + count * recordBytes;
      long sizeBytes = pointersAt + (count + 1) * pointerBytes[level] + Cursor.CHECKSUM_BYTES;
      trail.enter(address, sizeBytes);
      Cursor in = source.cachedChecked(address, sizeBytes, NODE);
      in.signature(level == 0 ? "BTLF" : "BTIN").version(0, 0);
      in.require(in.u8() == type, "belongs to another kind of tree");
      long first = firstNotBefore(in, count);
      if (level > 0 && source.isRemote()) {
        expectChildren(in, pointersAt, pointerBytes[level], first, count);
      }
      for (long i = first; ; i++) {
        if (level > 0) {
          long child = in.seek(pointersAt + i * pointerBytes[level]).address();
          if (!node(child, level - 1, in.unsigned(countBytes))) {
            return false;
          }
        }
        if (i == count || probe.compareTo(record(in, i)) != 0) {
          return true;
        }
        if (!visitor.visit(record(in, i))) {
          return false;
        }
      }
    }

    private void expectChildren(Cursor in, long pointersAt, int stepBytes, long first, long count)
        throws IOException {
      var children = LongStream.builder();
      for (long i = first; ; i++) {
        children.add(in.seek(pointersAt + i * stepBytes).address());
        if (i == count || probe.compareTo(record(in, i)) != 0) {
          source.expect(children.build().toArray());
          return;
        }
      }
    }

    private long firstNotBefore(Cursor in, long count) throws IOException {
      long low = 0;
      long high = count;
      while (low < high) {
        long middle = (low + high) >>> 1;
        if (probe.compareTo(record(in, middle)) > 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    private Cursor record(Cursor in, long index) throws CorruptFileException {
      return in.seek(PREFIX_BYTES + index * recordBytes).slice(recordBytes, "a B-tree record");
    }
  }
}
