package io.hyperslab.h5.disk;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * The start of an HDF5 file, in any of its four versions.
 *
 * @param baseBytes where the superblock lies: the size of the user block, and address 0
 * @param flags the file consistency flags, which tell that a writer had the file open
 * @param extensionAddress the object header of the superblock extension, or undefined
 * @param storedBase where the superblock lay when it was written; the stored end counts this too
 * @param endAddress the end of the file's allocated space
 * @param rootAddress the root group's object header
 */
public record Superblock(
    int version,
    long baseBytes,
    int addressBytes,
    int lengthBytes,
    int flags,
    long extensionAddress,
    long storedBase,
    long endAddress,
    long rootAddress) {
  /** The eight bytes that start a superblock, as a little-endian number. */
  public static final long SIGNATURE = 0x0a1a0a0d46444889L;

  /** What Hyperslab writes right after a version 2 superblock, in space that nothing claims. */
  public static final String OWN_MARK = "Hyperslab file 1";

  private static final int SMALLEST_USER_BLOCK_BYTES = 512;
  private static final int LONGEST_BYTES = 512;
  private static final String NAME = "the superblock";

  /** Returns where the signature is: at byte 0, 512, 1024, 2048 and so on. */
  public static OptionalLong locate(OpenFile file) throws IOException {
    long lastBytes = file.source().sizeBytes() - Long.BYTES;
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
    for (long at = 0;
        at >= 0 && at <= lastBytes;
        at = at == 0 ? SMALLEST_USER_BLOCK_BYTES : 2 * at) {
      file.source().readBytes(at, word.clear());
      if (word.getLong(0) == SIGNATURE) {
        return OptionalLong.of(at);
      }
    }
    return OptionalLong.empty();
  }

  /** Finds and reads a file's superblock. */
  public static Superblock read(OpenFile file) throws IOException {
    long baseBytes =
        locate(file)
            .orElseThrow(() -> new CorruptFileException(file.path(), 0, "no HDF5 signature"));
    Cursor in = new Source(file, baseBytes, 8, 8).readUpTo(0, LONGEST_BYTES, NAME).skip(Long.BYTES);
    int version = in.version(0, 3);
    int addressBytes = width(in.skip(version < 2 ? 4 : 0));
    int lengthBytes = width(in);
    // The stored base address is ignored: it is stale once a user block is put before a file.
    var source = new Source(file, baseBytes, addressBytes, lengthBytes);
    if (version >= 2) {
      in = source.readChecked(0, 16 + 4L * addressBytes, NAME).skip(11);
      int flags = in.u8();
      long base = in.address();
      long extension = in.address();
      long end = in.address() - base;
      return new Superblock(
          version, baseBytes, addressBytes, lengthBytes, flags, extension, base, end, in.address());
    }
    in = source.readUpTo(0, LONGEST_BYTES, NAME).skip(20);
    int flags = (int) in.u32();
    long base = in.skip(4L * version).address();
    long end = in.skip(addressBytes).address() - base;
    long driver = in.address();
    if (driver != Source.UNDEFINED) {
      throw splitFile(source, source.read(driver, 16, "the driver information block").skip(8));
    }
    long root = in.skip(lengthBytes).address();
    return new Superblock(
        version, baseBytes, addressBytes, lengthBytes, flags, Source.UNDEFINED, base, end, root);
  }

  /** Returns the refusal of a file whose driver, named next in {@code in}, keeps other files. */
  public static UnsupportedFeatureException splitFile(Source source, Cursor in) throws IOException {
    return source.unsupported(
        "the driver '%s' spreads this file over several, which is not supported; join them with h5repart"
            .formatted(in.text(8)));
  }

  /** Returns the size of the superblock itself. */
  public long sizeBytes() {
    return version < 2
        ? 48 + 4L * version + 5L * addressBytes + lengthBytes
        : 16 + 4L * addressBytes;
  }

  /** Returns the end of the allocated space as the file has it now. */
  public long currentEnd(Source source) throws IOException {
    Cursor in = source.read(endOffsetBytes(), addressBytes, NAME);
    return in.bits(Math.min(addressBytes, Long.BYTES)) - storedBase;
  }

  /**
   * Changes the end of the allocated space in {@code stored}, the bytes of this superblock. It also
   * clears the flags, which old releases of the HDF5 library left set.
   */
  public void setEnd(Source source, byte[] stored, long end) throws UnsupportedFeatureException {
    long value = storedBase + end;
    if (addressBytes < Long.BYTES && value >= (1L << (8 * addressBytes)) - 1) {
      throw source.unsupported(
          "its addresses of %d bytes cannot reach byte %d".formatted(addressBytes, value));
    }
    for (int i = 0; i < Math.min(addressBytes, Long.BYTES); i++) {
      stored[endOffsetBytes() + i] = (byte) (value >>> (8 * i));
    }
    stored[version < 2 ? 20 : 11] = 0;
    if (version >= 2) {
      int at = (int) sizeBytes() - Cursor.CHECKSUM_BYTES;
      ByteBuffer.wrap(stored).order(LITTLE_ENDIAN).putInt(at, Lookup3.hash(stored, 0, at));
    }
  }

  /** Returns how many of the superblock's first bytes hold all that {@link #setEnd} changes. */
  public int bytesThroughEnd() {
    return version < 2 ? endOffsetBytes() + addressBytes : (int) sizeBytes();
  }

  private int endOffsetBytes() {
    return (version < 2 ? 24 + 4 * version : 12) + 2 * addressBytes;
  }

  /** Returns the address space that this superblock describes. */
  public Source source(OpenFile file) {
    return new Source(file, baseBytes, addressBytes, lengthBytes);
  }

  private static int width(Cursor in) throws CorruptFileException {
    int widthBytes = in.u8();
    if (widthBytes < 2 || widthBytes > 32 || Integer.bitCount(widthBytes) != 1) {
      throw in.corrupt(
          "gives addresses or lengths " + widthBytes + " bytes, not 2, 4, 8, 16 or 32");
    }
    return widthBytes;
  }
}
