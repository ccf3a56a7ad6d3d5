package io.hyperslab.h5.index;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The pages of a large array block: runs of entries, each run with a checksum of its own. */
record Pages(Source source, EntryFormat entries, int entryBytes, long pageEntries) {
  /** Reads the number of bits in a page's entry count. */
  static Pages read(Cursor in, EntryFormat entries, int entryBytes) throws IOException {
    int pageBits = in.u8();
    in.require(pageBits <= 32 && entryBytes > 0, "has pages of an invalid size");
    return new Pages(in.source(), entries, entryBytes, 1L << pageBits);
  }

  /** Tells whether a block of so many entries is split into pages. */
  boolean splits(long blockEntries) {
    return blockEntries > pageEntries;
  }

  /** Tells whether a page was ever written, from the bitmap that comes next in {@code in}. */
  static boolean isWritten(Cursor in, long page) throws IOException {
    return (in.skip(page / 8).u8() & 0x80 >>> page % 8) != 0;
  }

  /** Returns an entry from the run that comes next in {@code in}. */
  @Nullable Chunk entry(Cursor in, long index) throws IOException {
    return entries.read(in.skip(index * entryBytes), entryBytes);
  }

  /** Returns an entry of the block whose pages start at an address. */
  @Nullable Chunk pagedEntry(long address, long blockEntries, long index) throws IOException {
    long page = index / pageEntries;
    long count = Math.min(pageEntries, blockEntries - page * pageEntries);
    Cursor in =
        source.cachedChecked(
            address + page * (pageEntries * entryBytes + Cursor.CHECKSUM_BYTES),
            count * entryBytes + Cursor.CHECKSUM_BYTES,
            "a page of a chunk index");
    return entry(in, index % pageEntries);
  }
}
