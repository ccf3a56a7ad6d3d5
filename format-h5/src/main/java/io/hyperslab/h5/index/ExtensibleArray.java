package io.hyperslab.h5.index;

import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The chunk index of a dataset with one unlimited axis. The first entries are in the index block.
 * The rest come in levels: level n has 2^(n/2) data blocks of 2^((n+1)/2) times the smallest size.
 * The index block points to the first levels' data blocks, and to a secondary block for each later
 * level.
 *
 * <pre>
 * header    = "EAHD" 0 client entrySize bits inline smallest pointers pageBits statistics index checksum
 * index     = "EAIB" 0 client header entry* dataBlock* secondary* checksum
 * secondary = "EASB" 0 client header offset [bitmap] dataBlock* checksum
 * data      = "EADB" 0 client header offset (entry* checksum | checksum page*)
 * </pre>
 */
final class ExtensibleArray implements ChunkIndex {
  private final Source source;
  private final Numbering numbering;
  private final Pages pages;
  private final int offsetBytes;
  private final int inlineEntries;
  private final int smallestEntries;
  private final int levels;
  private final int directLevels;
  private final long setCount;
  private final long indexAddress;

  ExtensibleArray(Source source, long address, EntryFormat entries, Numbering numbering)
      throws IOException {
    this.source = source;
    this.numbering = numbering;
    long sizeBytes = 16 + 6L * source.lengthBytes() + source.addressBytes();
    Cursor in = source.readChecked(address, sizeBytes, "an extensible array header");
    in.signature("EAHD").version(0, 0);
    int entryBytes = in.skip(1).u8();
    int indexBits = in.u8();
    inlineEntries = in.u8();
    smallestEntries = in.u8();
    int fewestPointers = in.u8();
    pages = Pages.read(in, entries, entryBytes);
    offsetBytes = Math.ceilDiv(indexBits, 8);
    levels = 1 + indexBits - Cursor.log2(smallestEntries);
    directLevels = 2 * Cursor.log2(fewestPointers);
    in.require(
        Integer.bitCount(smallestEntries) == 1
            && Integer.bitCount(fewestPointers) == 1
            && indexBits <= Long.SIZE
            && directLevels <= levels,
        "has invalid parameters");
    setCount = in.skip(4L * source.lengthBytes()).length();
    indexAddress = in.skip(source.lengthBytes()).address();
  }

  @Override
  public @Nullable Chunk find(long[] position) throws IOException {
    long index = numbering.of(position);
    if (index >= setCount || indexAddress == Source.UNDEFINED) {
      return null;
    }
    long inlineBytes = (long) inlineEntries * pages.entryBytes();
    long directBlocks = blocksBefore(directLevels);
    long pointersBytes = (directBlocks + levels - directLevels) * source.addressBytes();
    Cursor in = block(indexAddress, "EAIB", inlineBytes + pointersBytes);
    if (index < inlineEntries) {
      return pages.entry(in, index);
    }
    index -= inlineEntries;
    int level = Cursor.log2(index / smallestEntries + 1);
    in.require(level < levels, "has too few levels for its entries");
    index -= ((1L << level) - 1) * smallestEntries;
    long blockEntries = (long) smallestEntries << ((level + 1) / 2);
    long block = index / blockEntries;
    in.skip(inlineBytes);
    long address =
        level < directLevels
            ? pointer(in, blocksBefore(level) + block)
            : throughSecondary(
                pointer(in, directBlocks + level - directLevels), level, blockEntries, index);
    return address == Source.UNDEFINED ? null : inData(address, blockEntries, index % blockEntries);
  }

  /** Returns the data block of one of a level's entries, unless its page was never written. */
  private long throughSecondary(long address, int level, long blockEntries, long index)
      throws IOException {
    if (address == Source.UNDEFINED) {
      return address;
    }
    long blocks = 1L << (level / 2);
    boolean paged = pages.splits(blockEntries);
    long bitmapBytes = paged ? blocks * Math.ceilDiv(blockEntries, 8 * pages.pageEntries()) : 0;
    Cursor in = block(address, "EASB", offsetBytes + bitmapBytes + blocks * source.addressBytes());
    in.skip(offsetBytes);
    if (paged && !Pages.isWritten(in.copy(), index / pages.pageEntries())) {
      return Source.UNDEFINED;
    }
    return pointer(in.skip(bitmapBytes), index / blockEntries);
  }

  private @Nullable Chunk inData(long address, long blockEntries, long index) throws IOException {
    if (pages.splits(blockEntries)) {
      Cursor prefix = block(address, "EADB", offsetBytes).skip(offsetBytes);
      return pages.pagedEntry(prefix.here() + Cursor.CHECKSUM_BYTES, blockEntries, index);
    }
    Cursor in = block(address, "EADB", offsetBytes + blockEntries * pages.entryBytes());
    return pages.entry(in.skip(offsetBytes), index);
  }

  private Cursor block(long address, String signature, long bodyBytes) throws IOException {
    long sizeBytes = 6 + source.addressBytes() + bodyBytes + Cursor.CHECKSUM_BYTES;
    Cursor in = source.cachedChecked(address, sizeBytes, "an extensible array block");
    in.signature(signature).version(0, 0);
    return in.skip(1L + source.addressBytes());
  }

  private long pointer(Cursor in, long index) throws IOException {
    return in.skip(index * source.addressBytes()).address();
  }

  /** Returns the number of data blocks in the levels before one. */
  private static long blocksBefore(int level) {
    return ((2L + level % 2) << (level / 2)) - 2;
  }
}
