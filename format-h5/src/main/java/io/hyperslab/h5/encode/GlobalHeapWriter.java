package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.disk.Cursor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Stores variable-length data in collections of whole pages. Small objects share a collection of
 * one page. It grows behind the header of its free space, where readers stop; one write within a
 * sector then turns that header into the first new object's.
 */
public final class GlobalHeapWriter {
  private static final int PREFIX_BYTES = 16;

  /** Where collections go. */
  public interface Pages {
    /** Returns the address of new pages. */
    long allocatePages(long sizeBytes);

    /** Writes bytes that no reader reaches yet. */
    void write(long address, byte[] bytes) throws IOException;

    /** Changes bytes in place, but only once all that was written is in the file. */
    default void link(long address, byte[] bytes) throws IOException {
      write(address, bytes);
    }
  }

  /** A collection, and how many of its objects are in use. */
  private static final class Use {
    long sizeBytes;
    int count;
  }

  private final boolean counts;
  private final Map<Long, Use> uses = new HashMap<>();
  private final List<Long> added = new ArrayList<>();
  private Bytes open = new Bytes();
  private long openAddress = UNDEFINED;
  private int openCount;

  /** How much of the open collection the file holds. */
  private int storedBytes;

  /** Starts a heap whose objects are never given up. */
  public GlobalHeapWriter() {
    this(false);
  }

  /** Starts a heap that, if it {@code counts} its objects, can {@link #release} them. */
  GlobalHeapWriter(boolean counts) {
    this.counts = counts;
  }

  /** Returns a heap that will need the same pages for the same objects. */
  public GlobalHeapWriter copy() {
    var copy = new GlobalHeapWriter();
    copy.open.put(open.toArray());
    copy.openAddress = openAddress;
    copy.openCount = openCount;
    copy.storedBytes = storedBytes;
    return copy;
  }

  /** Stores an object, and adds its id to {@code id}. */
  void add(byte[] object, Pages pages, Bytes id) throws IOException {
    long neededBytes = PREFIX_BYTES + Cursor.align(object.length, 8);
    if (PREFIX_BYTES + neededBytes > Allocator.PAGE_BYTES) {
      long sizeBytes = Cursor.align(PREFIX_BYTES + neededBytes, Allocator.PAGE_BYTES);
      long address = pages.allocatePages(sizeBytes);
      pages.write(address, finish(append(start(sizeBytes), 1, object), sizeBytes));
      id.u64(address).u32(1);
      count(address, sizeBytes);
      return;
    }
    if (openAddress == UNDEFINED || open.size() + neededBytes > Allocator.PAGE_BYTES) {
      flush(pages);
      open = start(Allocator.PAGE_BYTES);
      openAddress = pages.allocatePages(Allocator.PAGE_BYTES);
      openCount = 0;
      storedBytes = 0;
    }
    append(open, ++openCount, object);
    id.u64(openAddress).u32(openCount);
    count(openAddress, Allocator.PAGE_BYTES);
  }

  private void count(long address, long sizeBytes) {
    if (counts) {
      uses.putIfAbsent(address, new Use());
      Use use = requireNonNull(uses.get(address));
      use.sizeBytes = sizeBytes;
      use.count++;
      added.add(address);
    }
  }

  /** Returns the collection of each object that has been added since the last call. */
  long[] takeAdded() {
    long[] addresses = new long[added.size()];
    for (int i = 0; i < addresses.length; i++) {
      addresses[i] = added.get(i);
    }
    added.clear();
    return addresses;
  }

  /** Gives up one of a collection's objects. Returns the collection's size if it is now unused. */
  long release(long address) {
    Use use = requireNonNull(uses.get(address));
    if (--use.count > 0) {
      return 0;
    }
    uses.remove(address);
    if (address == openAddress) {
      openAddress = UNDEFINED;
      storedBytes = open.size();
    }
    return use.sizeBytes;
  }

  /** Writes the collection that is still filling. */
  public void flush(Pages pages) throws IOException {
    if (open.size() == storedBytes) {
      return;
    }
    if (open.size() + 2 * PREFIX_BYTES < Allocator.PAGE_BYTES
        && !Allocator.isInOneSector(open.size(), PREFIX_BYTES)) {
      append(open, ++openCount, new byte[Long.BYTES]); // Moves the next header into one sector.
    }
    byte[] page = finish(new Bytes().put(open.toArray()), Allocator.PAGE_BYTES);
    if (storedBytes == 0) {
      pages.write(openAddress, page);
    } else {
      int behind = storedBytes + PREFIX_BYTES;
      int end = Math.min(page.length, open.size() + PREFIX_BYTES);
      pages.write(openAddress + behind, Arrays.copyOfRange(page, behind, end));
      pages.link(openAddress + storedBytes, Arrays.copyOfRange(page, storedBytes, behind));
    }
    storedBytes = open.size();
  }

  private static Bytes start(long sizeBytes) {
    return Bytes.signed("GCOL").u32(1).u64(sizeBytes);
  }

  private static Bytes append(Bytes collection, int index, byte[] object) {
    collection.u64(index).u64(object.length).put(object);
    return collection.padTo(Cursor.align(collection.size(), 8));
  }

  private static byte[] finish(Bytes collection, long sizeBytes) {
    long freeBytes = sizeBytes - collection.size();
    if (freeBytes >= PREFIX_BYTES) {
      collection.u64(0).u64(freeBytes);
    }
    return collection.padTo(sizeBytes).toArray();
  }
}
