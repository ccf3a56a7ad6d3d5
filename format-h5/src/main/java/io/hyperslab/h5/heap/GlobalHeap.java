package io.hyperslab.h5.heap;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.internal.arrays.chunk.Cache;
import java.io.IOException;
import java.util.Arrays;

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
  private static final String OBJECT = "a global heap object";
  private static final int USUAL_OBJECTS = 256;

  /** A collection, and by index where each object starts in it; 0 for one that it lacks. */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  private record Contents(Cursor whole, int[] startsBytes) {}

  private final Source source;
  private final long prefixBytes;
  private final Cache<Long, Contents> collections =
      new Cache<>(Math.min(64 << 20, Limits.HEAP_BYTES / 2));

  /** Starts with nothing read. */
  public GlobalHeap(Source source) {
    this.source = source;
    prefixBytes = Cursor.align(8 + source.lengthBytes(), 8);
  }

  /** Returns an object. */
  public Cursor object(long collectionAddress, long index) throws IOException {
    Contents contents = collections.get(collectionAddress);
    if (contents == null) {
      contents = load(collectionAddress);
    }
    int[] starts = contents.startsBytes();
    if (index < 0 || index >= starts.length || starts[(int) index] == 0) {
      throw source.corrupt(collectionAddress, NAME + " has no object " + index);
    }
    Cursor in = contents.whole().copy().skip(starts[(int) index] + 8);
    long objectBytes = in.length();
    return in.skip(paddingBytes()).slice(objectBytes, OBJECT);
  }

  private Contents load(long address) throws IOException {
    Cursor prefix = source.read(address, prefixBytes, NAME);
    prefix.signature("GCOL").version(1, 1);
    Cursor whole = source.read(address, prefix.skip(3).length(), NAME);
    var contents = new Contents(whole, starts(whole.copy().skip(prefixBytes)));
    long heapBytes = whole.remaining() + (long) Integer.BYTES * contents.startsBytes().length;
    collections.put(address, contents, heapBytes + Cache.ENTRY_OVERHEAD_BYTES);
    return contents;
  }

  /** Makes nothing for each object, since a read often wants one or two of some hundreds. */
  private int[] starts(Cursor in) throws IOException {
    int[] starts = new int[USUAL_OBJECTS];
    while (in.remaining() >= prefixBytes) {
      int start = in.consumed();
      int index = in.u16();
      if (index == 0) {
        break; // The free space, which comes last.
      }
      long objectBytes = in.skip(6).length();
      in.skip(paddingBytes()).skip(objectBytes);
      in.skip(Math.min(in.remaining(), -objectBytes & 7));
      starts = index < starts.length ? starts : Arrays.copyOf(starts, 2 * index);
      starts[index] = start;
    }
    return starts;
  }

  private long paddingBytes() {
    return prefixBytes - 8 - source.lengthBytes();
  }
}
