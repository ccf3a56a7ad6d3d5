package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;
import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A fractal heap that only grows. Its direct blocks have no checksum, so objects are appended in
 * place; one root indirect block lists them all, and is replaced when one is added. The header,
 * whose address every block holds, is rewritten in place.
 */
final class HeapWriter {
  private static final int HEADER_BYTES = 146;
  private static final int WIDTH = 4;
  private static final int FIRST_BLOCK_BYTES = 512;
  private static final int LARGEST_BLOCK_BYTES = 1 << 24;
  private static final int ROWS = 17;
  private static final int LARGEST_MANAGED_BYTES = 4096;
  private static final int HUGE = 0x10;

  /** A huge object that has room to grow. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Roomy(long address, long roomBytes, byte[] bytes) {}

  private final Map<Long, Roomy> roomy = new HashMap<>(0);
  private final int idBytes;
  private final int offsetBytes;
  private final long address;
  private final List<Long> blocks = new ArrayList<>();
  private final TreeWriter huge = new TreeWriter(1, 3 * Long.BYTES);
  private long indirectAddress = UNDEFINED;
  private long usedBytes;
  private long managedCount;
  private long hugeBytes;
  private long keptCount;
  private long keptBytes;
  private long keptHugeBytes;
  private boolean written;
  private boolean changed;

  private HeapWriter(int idBytes, long address) {
    this.idBytes = idBytes;
    this.offsetBytes = idBytes - 3;
    this.address = address;
  }

  static HeapWriter create(Commit commit, int idBytes) {
    var heap = new HeapWriter(idBytes, commit.allocate(HEADER_BYTES, true));
    heap.changed = true;
    return heap;
  }

  /**
   * Takes over a stored heap, unless another library made or changed it, or its header spans
   * sectors.
   */
  static @Nullable HeapWriter load(Source source, long address, int idBytes) throws IOException {
    var heap = new HeapWriter(idBytes, address);
    byte[] header = source.readBytes(address, HEADER_BYTES, "a fractal heap header");
    long hugeAddress = Bytes.bitsAt(header, 22, 8);
    long nextBlockAt = Bytes.bitsAt(header, 62, 8);
    heap.managedCount = Bytes.bitsAt(header, 70, 8);
    heap.hugeBytes = Bytes.bitsAt(header, 78, 8);
    heap.indirectAddress = Bytes.bitsAt(header, 132, 8);
    while (heap.blocks.size() < ROWS * WIDTH && start(heap.blocks.size()) < nextBlockAt) {
      heap.blocks.add(UNDEFINED);
    }
    if (!Allocator.isInOneSector(address, HEADER_BYTES)
        || Bytes.bitsAt(header, 120, 8) != LARGEST_BLOCK_BYTES
        || (hugeAddress != UNDEFINED && !heap.huge.load(source, hugeAddress))
        || !Arrays.equals(header, heap.header(hugeAddress))) {
      return null;
    }
    if (!heap.blocks.isEmpty()) {
      Cursor in =
          source.readChecked(heap.indirectAddress, heap.indirectBytes(), "a fractal heap block");
      in.skip(heap.prefixBytes());
      for (int i = 0; i < heap.blocks.size(); i++) {
        heap.blocks.set(i, in.address());
      }
      heap.usedBytes = start(heap.blocks.size() - 1) + heap.prefixBytes();
    }
    heap.written = true;
    return heap;
  }

  /**
   * Notes that a stored object is in use, and tells whether it is of a kind that we store. What
   * follows the last was never committed, or is no longer needed.
   */
  boolean keep(long id) {
    if ((id & 0xff) == HUGE) {
      keptHugeBytes += sizeBytes(id);
      return true;
    }
    long offset = (id >>> 8) & ((1L << (8 * offsetBytes)) - 1);
    usedBytes = Math.max(usedBytes, offset + sizeBytes(id));
    keptCount++;
    keptBytes += sizeBytes(id);
    return (id & 0xff) == 0;
  }

  /** Returns roughly the size of the objects that were not kept. */
  long estimateWaste() {
    long managedBytes = (managedCount - keptCount) * (keptBytes / Math.max(1, keptCount));
    return hugeBytes - keptHugeBytes + managedBytes;
  }

  long sizeBytes(long id) {
    if ((id & 0xff) != HUGE) {
      return id >>> (8 * (1 + offsetBytes));
    }
    byte[] record = huge.find(hugeKey(id));
    return record == null ? 0 : Bytes.bitsAt(record, 8, 8);
  }

  /** Tells whether an object is too large for the heap's blocks. */
  static boolean isHuge(byte[] object) {
    return object.length > LARGEST_MANAGED_BYTES;
  }

  private static TreeWriter.Key hugeKey(long id) {
    return new TreeWriter.Field(id >>> 8, 16, 8);
  }

  private void putHuge(long id, long objectAddress, long sizeBytes) {
    hugeBytes += sizeBytes - sizeBytes(id);
    huge.put(hugeKey(id), new Bytes().u64(objectAddress).u64(sizeBytes).u64(id >>> 8).toArray());
  }

  /** Tells whether an object can become a longer one, of which only a count differs. */
  boolean canLengthen(long id, byte[] object) {
    Roomy old = roomy.get(id);
    if (old == null || object.length <= old.bytes().length || object.length > old.roomBytes()) {
      return false;
    }
    int end = old.bytes().length;
    int from = Math.min(end, Arrays.mismatch(old.bytes(), object) + countBytes(old, object));
    return Arrays.equals(old.bytes(), from, end, object, from, end);
  }

  private static int countBytes(Roomy old, byte[] object) {
    int at = Arrays.mismatch(old.bytes(), object);
    long leftBytes = Allocator.SECTOR_BYTES - (old.address() + at) % Allocator.SECTOR_BYTES;
    return (int) Math.min(Math.min(Long.BYTES, leftBytes), old.bytes().length - at);
  }

  /** Adds to an object's end. Its count changes once the heap's header has made it longer. */
  void lengthen(Commit commit, long id, byte[] object) throws IOException {
    Roomy old = requireNonNull(roomy.get(id));
    roomy.put(id, new Roomy(old.address(), old.roomBytes(), object));
    int end = old.bytes().length;
    int at = Arrays.mismatch(old.bytes(), object);
    commit.write(old.address() + end, Arrays.copyOfRange(object, end, object.length));
    if (at < end) {
      byte[] count = Arrays.copyOfRange(object, at, at + countBytes(old, object));
      commit.rewrite(Commit.HEADERS, old.address() + at, count);
    }
    putHuge(id, old.address(), object.length);
    changed = true;
  }

  /** Stores an object, with room to {@link #lengthen} it if it {@code grows}; returns its id. */
  long add(Commit commit, byte[] object, boolean grows) throws IOException {
    changed = true;
    if (isHuge(object)) {
      long id = (huge.size() + 1) << 8 | HUGE;
      long roomBytes = grows ? 2L * object.length : object.length;
      long objectAddress = commit.allocate(roomBytes, false);
      commit.write(objectAddress, object);
      putHuge(id, objectAddress, object.length);
      if (grows) {
        roomy.put(id, new Roomy(objectAddress, roomBytes, object));
      }
      return id;
    }
    while (usedBytes + object.length > start(blocks.size())) {
      addBlock(commit);
    }
    long offset = usedBytes;
    commit.write(blocks.getLast() + offset - start(blocks.size() - 1), object);
    usedBytes += object.length;
    managedCount++;
    return (offset << 8) | ((long) object.length << (8 * (1 + offsetBytes)));
  }

  private void addBlock(Commit commit) throws IOException {
    int index = blocks.size();
    if (index == ROWS * WIDTH) {
      throw new UnsupportedFeatureException(
          "the links or small attributes of one object take over 128 MiB");
    }
    freeIndirect(commit);
    blocks.add(commit.allocate(start(index + 1) - start(index), false));
    commit.write(blocks.getLast(), prefix("FHDB", start(index)).toArray());
    usedBytes = start(index) + prefixBytes();
  }

  private void freeIndirect(Commit commit) {
    if (indirectAddress != UNDEFINED) {
      commit.free(indirectAddress, indirectBytes());
      indirectAddress = UNDEFINED;
    }
  }

  private long indirectBytes() {
    return prefixBytes() + 8L * rows() * WIDTH + Cursor.CHECKSUM_BYTES;
  }

  /** Gives up all that the heap has in the file. */
  void free(Commit commit) {
    commit.free(address, HEADER_BYTES);
    freeIndirect(commit);
    for (int i = 0; i < blocks.size(); i++) {
      commit.free(blocks.get(i), start(i + 1) - start(i));
    }
    for (byte[] record : huge.records()) {
      Roomy spare = roomy.get(Bytes.bitsAt(record, 16, 8) << 8 | HUGE);
      commit.free(
          Bytes.bitsAt(record, 0, 8),
          spare == null ? Bytes.bitsAt(record, 8, 8) : spare.roomBytes());
    }
    huge.free(commit);
  }

  /** Writes what has changed, and returns the header's address. */
  long save(Commit commit) throws IOException {
    if (!changed) {
      return address;
    }
    changed = false;
    if (indirectAddress == UNDEFINED && !blocks.isEmpty()) {
      Bytes out = prefix("FHIB", 0);
      for (int i = 0; i < rows() * WIDTH; i++) {
        out.u64(i < blocks.size() ? blocks.get(i) : UNDEFINED);
      }
      indirectAddress = commit.add(out.checksum().toArray());
    }
    byte[] header = header(huge.size() == 0 ? UNDEFINED : huge.save(commit));
    if (written) {
      commit.rewrite(Commit.STRUCTURES, address, header);
    } else {
      commit.write(address, header);
      written = true;
    }
    return address;
  }

  private byte[] header(long hugeAddress) {
    long spanBytes = start(rows() * WIDTH);
    long allocatedBytes = start(blocks.size());
    long freeBytes =
        spanBytes - allocatedBytes - (long) (rows() * WIDTH - blocks.size()) * prefixBytes();
    Bytes out = Bytes.signed("FRHP").u8(0).u16(idBytes).u16(0).u8(0).u32(LARGEST_MANAGED_BYTES);
    out.u64(huge.size()).u64(hugeAddress).u64(freeBytes).u64(UNDEFINED);
    out.u64(spanBytes).u64(allocatedBytes).u64(allocatedBytes).u64(managedCount);
    out.u64(hugeBytes).u64(huge.size()).u64(0).u64(0);
    out.u16(WIDTH).u64(FIRST_BLOCK_BYTES).u64(LARGEST_BLOCK_BYTES).u16(8 * offsetBytes).u16(1);
    return out.u64(indirectAddress).u16(rows()).checksum().toArray();
  }

  private int rows() {
    return Math.ceilDiv(blocks.size(), WIDTH);
  }

  /** Returns a block's offset in the heap. The first two rows' blocks have the same size. */
  private static long start(int index) {
    int row = index / WIDTH;
    return row == 0
        ? (long) index * FIRST_BLOCK_BYTES
        : ((long) (WIDTH + index % WIDTH) * FIRST_BLOCK_BYTES) << (row - 1);
  }

  private Bytes prefix(String signature, long heapOffset) {
    return Bytes.signed(signature).u8(0).u64(address).bits(heapOffset, offsetBytes);
  }

  private int prefixBytes() {
    return 13 + offsetBytes;
  }
}
