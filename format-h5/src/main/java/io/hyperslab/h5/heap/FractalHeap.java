package io.hyperslab.h5.heap;

import io.hyperslab.h5.disk.BTreeV2;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Lookup3;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import java.io.IOException;
import java.util.Arrays;

/**
 * The heap of dense links, dense attributes and shared messages. An object is tiny (inside its own
 * id), managed (in a block of the {@link DoublingTable}) or huge (alone). Any thread may call.
 *
 * <pre>
 * indirect = "FHIB" 0 heap offset (direct [size mask:4])* indirect* checksum
 * direct   = "FHDB" 0 heap offset [checksum] object*
 * </pre>
 */
public final class FractalHeap {
  private static final String HEADER = "a fractal heap header";
  private static final String DIRECT = "a fractal heap direct block";
  private static final String OBJECT = "a fractal heap object";
  private static final int MOST_EXPECTED_BLOCKS = 256;
  private static final int LONGEST_SHORT_ID_BYTES = 18;

  private record Block(long address, long storedBytes, int skippedFilters) {}

  private final Source source;
  private final int idBytes;
  private final boolean checksDirectBlocks;
  private final int objectSizeBytes;
  private final long hugeTreeAddress;
  private final DoublingTable table;
  private final Block root;
  private final int rootRows;
  private final Pipeline pipeline;
  private final Cache<Block, Cursor> directBlocks =
      new Cache<>(Math.min(32 << 20, Limits.HEAP_BYTES / 2));

  /** Reads a heap's header. */
  public FractalHeap(Source source, long address) throws IOException {
    this.source = source;
    int lengthBytes = source.lengthBytes();
    Cursor in = source.read(address, 9, HEADER);
    in.signature("FRHP").version(0, 0);
    idBytes = in.u16();
    int pipelineBytes = in.u16();
    long sizeBytes = 26 + 12L * lengthBytes + 3L * source.addressBytes();
    sizeBytes += pipelineBytes == 0 ? 0 : lengthBytes + 4 + pipelineBytes;
    in = source.readChecked(address, sizeBytes, HEADER).skip(9);
    checksDirectBlocks = (in.u8() & 2) != 0;
    long largestManagedBytes = in.u32();
    hugeTreeAddress = in.skip(lengthBytes).address();
    table = DoublingTable.read(in.skip(9L * lengthBytes + source.addressBytes()));
    objectSizeBytes =
        Cursor.widthFor(Math.min(table.largestDirectBytes() - 1, largestManagedBytes));
    long rootAddress = in.skip(2).address();
    rootRows = in.u16();
    in.require(rootRows <= table.mostRows(), "has more rows than its size allows");
    root = block(rootAddress, pipelineBytes > 0, in);
    pipeline = pipelineBytes == 0 ? Pipeline.NONE : Pipeline.read(in);
  }

  /** Returns the object whose id comes next in {@code in}. */
  public Cursor object(Cursor in) throws IOException {
    Cursor id = in.slice(Math.min(idBytes, in.remaining()), "a fractal heap id");
    int first = id.u8();
    return switch (first >>> 4) {
      case 0 -> managed(id.unsigned(table.offsetBytes()), id.unsigned(objectSizeBytes), id);
      case 1 -> huge(id);
      case 2 -> {
        int size = idBytes <= LONGEST_SHORT_ID_BYTES ? first & 15 : (first & 15) << 8 | id.u8();
        yield id.slice(size + 1L, OBJECT);
      }
      default -> throw id.corrupt("is of no known kind");
    };
  }

  /** Starts to fetch the root's direct blocks, for a caller that will read every object. */
  public void expectAll() throws IOException {
    if (source.isRemote()) {
      int count = Math.min(rootRows, table.directRows()) * table.width();
      long[] addresses = new long[Math.min(count, MOST_EXPECTED_BLOCKS)];
      for (int i = 0; i < addresses.length; i++) {
        addresses[i] =
            child(root.address(), rootRows, i / table.width(), i % table.width()).address();
      }
      source.expect(addresses);
    }
  }

  private Cursor managed(long offsetBytes, long sizeBytes, Cursor id) throws IOException {
    Block block = root;
    long blockBytes = table.firstBlockBytes();
    long within = offsetBytes;
    for (int rows = rootRows; rows > 0; ) {
      int row = table.rowOf(within);
      id.require(row < rows, "points outside its heap");
      blockBytes = table.blockBytes(row);
      within -= table.rowStart(row);
      block = child(block.address(), rows, row, within / blockBytes);
      within %= blockBytes;
      rows = row < table.directRows() ? 0 : table.rowsWithin(row);
    }
    Cursor direct = directBlocks.get(block);
    if (direct == null) {
      direct = direct(block, blockBytes, offsetBytes - within);
      directBlocks.put(block, direct, blockBytes);
    }
    return direct.copy().skip(within).slice(sizeBytes, OBJECT);
  }

  private Block child(long address, int rows, int row, long column) throws IOException {
    boolean filtered = !pipeline.isEmpty();
    long extraBytes = filtered ? source.lengthBytes() + 4 : 0;
    long directCount = (long) Math.min(rows, table.directRows()) * table.width();
    long entriesBytes = (long) rows * table.width() * source.addressBytes();
    long sizeBytes =
        prefixBytes() + entriesBytes + directCount * extraBytes + Cursor.CHECKSUM_BYTES;
    Cursor in = source.cachedChecked(address, sizeBytes, "a fractal heap indirect block");
    in.signature("FHIB").version(0, 0);
    long index = (long) row * table.width() + column;
    in.seek(
        prefixBytes() + index * source.addressBytes() + Math.min(index, directCount) * extraBytes);
    return block(in.address(), filtered && index < directCount, in);
  }

  private Cursor direct(Block block, long sizeBytes, long heapOffset) throws IOException {
    byte[] bytes = load(block, sizeBytes, DIRECT);
    var in = new Cursor(source, bytes, block.address(), DIRECT);
    in.signature("FHDB").version(0, 0);
    in.skip(source.addressBytes());
    in.require(in.unsigned(table.offsetBytes()) == heapOffset, "belongs elsewhere in its heap");
    if (checksDirectBlocks) {
      int stored = (int) in.u32();
      Arrays.fill(bytes, prefixBytes(), in.consumed(), (byte) 0);
      in.require(stored == Lookup3.hash(bytes), "fails its checksum");
    }
    return in.seek(0);
  }

  private Cursor huge(Cursor id) throws IOException {
    boolean filtered = !pipeline.isEmpty();
    int placeBytes =
        source.addressBytes() + source.lengthBytes() + (filtered ? 4 + source.lengthBytes() : 0);
    Cursor place = id;
    if (idBytes - 1 < placeBytes) {
      long key = id.unsigned(Math.min(idBytes - 1, Long.BYTES));
      place =
          new BTreeV2(source, hugeTreeAddress, filtered ? 2 : 1)
              .find(record -> Long.compare(key, record.skip(placeBytes).length()));
      if (place == null) {
        throw id.corrupt("names the missing huge object " + key);
      }
    }
    Block block = block(place.address(), filtered, place);
    return new Cursor(source, load(block, place.length(), OBJECT), block.address(), OBJECT);
  }

  private byte[] load(Block block, long sizeBytes, String what) throws IOException {
    if (pipeline.isEmpty()) {
      return source.readBytes(block.address(), sizeBytes, what);
    }
    var buffer = new ChunkBuffer();
    pipeline.load(
        source,
        new Pipeline.Stored(
            what, block.address(), block.storedBytes(), block.skippedFilters(), sizeBytes),
        buffer);
    return Arrays.copyOf(buffer.array(), buffer.sizeBytes());
  }

  private int prefixBytes() {
    return 5 + source.addressBytes() + table.offsetBytes();
  }

  private static Block block(long address, boolean filtered, Cursor in) throws IOException {
    return filtered ? new Block(address, in.length(), (int) in.u32()) : new Block(address, 0, 0);
  }
}
