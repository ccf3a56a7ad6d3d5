package io.hyperslab.h5.index;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The chunk index of a dataset that has no unlimited axis.
 *
 * <pre>
 * header = "FAHD" 0 client entrySize pageBits count block checksum
 * block  = "FADB" 0 client header (entry* checksum | bitmap checksum page*)
 * </pre>
 */
final class FixedArray implements ChunkIndex {
  private final Source source;
  private final Numbering numbering;
  private final Pages pages;
  private final long count;
  private final long blockAddress;

  FixedArray(Source source, long address, EntryFormat entries, Numbering numbering)
      throws IOException {
    this.source = source;
    this.numbering = numbering;
    long sizeBytes = 12L + source.lengthBytes() + source.addressBytes();
    Cursor in = source.readChecked(address, sizeBytes, "a fixed array header");
    in.signature("FAHD").version(0, 0);
    pages = Pages.read(in, entries, in.skip(1).u8());
    count = in.length();
    in.require(count >= numbering.count() && count < 1L << 54, "has the wrong number of entries");
    blockAddress = in.address();
  }

  @Override
  public @Nullable Chunk find(long[] position) throws IOException {
    if (blockAddress == Source.UNDEFINED) {
      return null;
    }
    long index = numbering.of(position);
    boolean paged = pages.splits(count);
    long bodyBytes =
        paged ? Math.ceilDiv(count, 8 * pages.pageEntries()) : count * pages.entryBytes();
    long sizeBytes = 6 + source.addressBytes() + bodyBytes + Cursor.CHECKSUM_BYTES;
    Cursor in = source.cachedChecked(blockAddress, sizeBytes, "a fixed array data block");
    in.signature("FADB").version(0, 0);
    in.skip(1L + source.addressBytes());
    if (!paged) {
      return pages.entry(in, index);
    }
    return Pages.isWritten(in, index / pages.pageEntries())
        ? pages.pagedEntry(blockAddress + sizeBytes, count, index)
        : null;
  }
}
