package io.hyperslab.h5.heap;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.internal.arrays.chunk.Cache;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The collections that hold variable-length data. One thread uses an instance, for one read.
 *
 * <pre>
 * collection = "GCOL" 1 reserved:3 size object*
 * object     = index:2 references:2 reserved:4 size data      each part padded to 8 bytes
 * </pre>
 */
public final class GlobalHeap {
  private static final String NAME = "a global heap collection";
  private static final int OBJECT_OVERHEAD_BYTES = 96;

  private final Source source;
  private final Cache<Long, Map<Integer, Cursor>> collections =
      new Cache<>(Math.min(64 << 20, Limits.HEAP_BYTES / 2));

  /** Starts with nothing read. */
  public GlobalHeap(Source source) {
    this.source = source;
  }

  /** Returns an object. */
  public Cursor object(long collectionAddress, long index) throws IOException {
    Map<Integer, Cursor> objects = collections.get(collectionAddress);
    if (objects == null) {
      objects = load(collectionAddress);
    }
    Cursor object = objects.get((int) index);
    if (object == null) {
      throw source.corrupt(collectionAddress, NAME + " has no object " + index);
    }
    return object.copy();
  }

  private Map<Integer, Cursor> load(long address) throws IOException {
    long prefixBytes = Cursor.align(8 + source.lengthBytes(), 8);
    Cursor prefix = source.read(address, prefixBytes, NAME);
    prefix.signature("GCOL").version(1, 1);
    long sizeBytes = prefix.skip(3).length();
    Cursor in = source.read(address, sizeBytes, NAME).skip(prefixBytes);
    var objects = new HashMap<Integer, Cursor>();
    while (in.remaining() >= prefixBytes) {
      Cursor header = in.slice(prefixBytes, NAME);
      int index = header.u16();
      if (index == 0) {
        break; // The free space, which comes last.
      }
      long objectBytes = header.skip(6).length();
      objects.put(index, in.slice(objectBytes, "a global heap object"));
      in.skip(Math.min(in.remaining(), -objectBytes & 7));
    }
    collections.put(address, objects, sizeBytes + (long) OBJECT_OVERHEAD_BYTES * objects.size());
    return objects;
  }
}
