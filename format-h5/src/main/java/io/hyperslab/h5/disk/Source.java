package io.hyperslab.h5.disk;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An HDF5 file's address space. Every read is checked against the file's real size before anything
 * is allocated. Any thread may call.
 */
public final class Source {
  /** The address of something that is absent, whatever the width of addresses in the file. */
  public static final long UNDEFINED = -1;

  /** Turns what the file holds now into what it held at one commit. */
  public interface Overlay {
    /** Corrects bytes that were just read. */
    void restore(long address, byte[] bytes) throws IOException;

    /** Throws a {@code StaleReaderException} unless all that was read so far was the commit's. */
    void confirm() throws IOException;
  }

  private static final int TORN_READ_TRIES = 100;

  private record Key(Object epoch, long address, long lengthBytes, boolean checked) {}

  private final OpenFile file;
  private final long baseBytes;
  private final int addressBytes;
  private final int lengthBytes;
  private final Cache<Key, Cursor> cache;
  private final @Nullable Overlay overlay;
  private final Object epoch = new Object();
  private volatile long knownSizeBytes;

  /** Reads a file whose superblock is at {@code baseBytes} and gives these field widths. */
  public Source(OpenFile file, long baseBytes, int addressBytes, int lengthBytes) {
    this(file, baseBytes, addressBytes, lengthBytes, new Cache<>(Limits.CACHE_BYTES), null);
  }

  private Source(
      OpenFile file,
      long baseBytes,
      int addressBytes,
      int lengthBytes,
      Cache<Key, Cursor> cache,
      @Nullable Overlay overlay) {
    this.file = file;
    this.baseBytes = baseBytes;
    this.addressBytes = addressBytes;
    this.lengthBytes = lengthBytes;
    this.cache = cache;
    this.overlay = overlay;
  }

  /** Returns this address space as an overlay shows it. */
  public Source through(Overlay view) {
    return new Source(file, baseBytes, addressBytes, lengthBytes, cache, view);
  }

  /**
   * Returns a view that sees nothing cached so far. What a newly read header points to is read
   * through one, so that it is never older than the header while a writer commits.
   */
  public Source fresh() {
    var fresh = new Source(file, baseBytes, addressBytes, lengthBytes, cache, overlay);
    fresh.knownSizeBytes = knownSizeBytes;
    return fresh;
  }

  /** Returns the file. */
  public OpenFile file() {
    return file;
  }

  /** Returns where address 0 lies in the file. */
  public long baseBytes() {
    return baseBytes;
  }

  /** Returns the specification's "size of offsets". */
  public int addressBytes() {
    return addressBytes;
  }

  /** Returns the specification's "size of lengths". */
  public int lengthBytes() {
    return lengthBytes;
  }

  /** Returns how many of {@code wantedBytes} the file holds at an address. */
  public long available(long address, long wantedBytes) throws IOException {
    if (address < 0) {
      return 0;
    }
    if (wantedBytes > knownSizeBytes - address) {
      knownSizeBytes = Math.max(0, file.source().sizeBytes() - baseBytes);
    }
    return Math.max(0, Math.min(wantedBytes, knownSizeBytes - address));
  }

  /** Returns the file offset of a range of addresses, which must lie inside the file. */
  public long locate(long address, long sizeBytes, String what) throws IOException {
    if (address < 0 || sizeBytes < 0) {
      throw corrupt(0, what + " has no valid address and size: " + address + ", " + sizeBytes);
    }
    if (available(address, sizeBytes) < sizeBytes || address > knownSizeBytes) {
      throw corrupt(
          address,
          "%s of %s bytes passes the end of the file at %s; the file is cut short or damaged"
              .formatted(what, sizeBytes, baseBytes + knownSizeBytes));
    }
    return baseBytes + address;
  }

  /** Reads a structure. */
  public Cursor read(long address, long sizeBytes, String what) throws IOException {
    return new Cursor(this, readBytes(address, sizeBytes, what), address, what);
  }

  /** Reads a structure of unknown length, or as much of {@code sizeBytes} as the file holds. */
  public Cursor readUpTo(long address, long sizeBytes, String what) throws IOException {
    try {
      return read(address, Math.max(1, available(address, sizeBytes)), what);
    } catch (CorruptFileException _) {
      // A writer that closes the file cuts off its unused end.
      knownSizeBytes = 0;
      return read(address, Math.max(1, available(address, sizeBytes)), what);
    }
  }

  /** Reads a structure that ends in a checksum, which is verified and left out of the cursor. */
  public Cursor readChecked(long address, long sizeBytes, String what) throws IOException {
    byte[] bytes = readBytes(address, sizeBytes, what);
    for (int tries = 1; ; tries++) {
      try {
        return new Cursor(this, bytes, address, what).checked(sizeBytes);
      } catch (CorruptFileException e) {
        // A read that overlaps a writer's commit can be torn; damage reads the same twice.
        byte[] again = readBytes(address, sizeBytes, what);
        if (tries == TORN_READ_TRIES || Arrays.equals(bytes, again)) {
          throw e;
        }
        bytes = again;
      }
    }
  }

  /** As {@link #read}, for a structure that will be needed again. */
  public Cursor cached(long address, long sizeBytes, String what) throws IOException {
    return cached(new Key(epoch, address, sizeBytes, false), what);
  }

  private Cursor cached(Key key, String what) throws IOException {
    Cursor block = cache.get(key);
    if (block == null) {
      block =
          key.checked()
              ? readChecked(key.address(), key.lengthBytes(), what)
              : read(key.address(), key.lengthBytes(), what);
      cache.put(key, block, key.lengthBytes() + Cache.ENTRY_OVERHEAD_BYTES);
    }
    return block.copy();
  }

  /** As {@link #readChecked}, for a structure that will be needed again. */
  public Cursor cachedChecked(long address, long sizeBytes, String what) throws IOException {
    return cached(new Key(epoch, address, sizeBytes, true), what);
  }

  /** Reads bytes into a new array. */
  public byte[] readBytes(long address, long sizeBytes, String what) throws IOException {
    long offsetBytes = locate(address, sizeBytes, what);
    if (sizeBytes > Limits.HEAP_BYTES) {
      throw Limits.tooLarge(file.path() + " at byte " + offsetBytes + ": " + what, sizeBytes);
    }
    byte[] bytes = new byte[(int) sizeBytes];
    file.source().readBytes(offsetBytes, ByteBuffer.wrap(bytes));
    if (overlay != null) {
      overlay.restore(address, bytes);
    }
    return bytes;
  }

  /** Tells whether each read costs a round trip, so that it pays to {@link #expect} structures. */
  public boolean isRemote() {
    return file.source().isRemote();
  }

  /** Starts to fetch structures that will be read one after another. Any address is harmless. */
  public void expect(long... addresses) {
    if (isRemote()) {
      file.source()
          .expectMetadata(
              Arrays.stream(addresses).filter(at -> at >= 0).map(at -> baseBytes + at).toArray());
    }
  }

  /** Checks that bytes which were just read past this class belong to the commit that it shows. */
  public void confirm() throws IOException {
    if (overlay != null) {
      overlay.confirm();
    }
  }

  /** Returns the report of damage at an address. */
  public CorruptFileException corrupt(long address, String problem) {
    return new CorruptFileException(file.path(), baseBytes + address, problem);
  }

  /** Returns the refusal of something valid. */
  public UnsupportedFeatureException unsupported(String problem) {
    return new UnsupportedFeatureException(file.path() + ": " + problem);
  }
}
