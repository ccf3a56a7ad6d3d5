package io.hyperslab.aeron.chronicle;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;

/**
 * A mapped file of records that only grows, and keeps every whole record when its writer is killed.
 * For one thread at a time.
 *
 * <pre>
 * file:    long magic | record... | zeros
 * record:  int length of the fields | fields | padding to 4 bytes
 * field:   a stop-bit number, or a stop-bit length and UTF-8
 * </pre>
 *
 * The length is stored last. Words are little-endian.
 */
public final class RecordFile implements AutoCloseable {
  /** The longest text that a field holds. */
  public static final int MOST_CHARS = 8192;

  static final long MAGIC = 0x3130_4543_4152_5448L; // "HTRACE01"
  static final int MOST_RECORD_BYTES = 32 << 10;
  static final int CHUNK_BYTES = 4 << 20;
  static final int OVERLAP_BYTES = 64 << 10;
  private static final int RESERVE_BYTES = 256 << 10;

  private final RandomAccessFile file;
  private final MappedBytes bytes;
  private final byte[] zeros = new byte[RESERVE_BYTES];
  private long reservedBytes;
  private long recordStart = Long.BYTES;

  /** Starts a journal, in place of any file of that name. */
  public RecordFile(Path path) throws IOException {
    Chronicle.prepareToMap();
    Files.deleteIfExists(path);
    file = new RandomAccessFile(path.toFile(), "rw");
    try {
      file.writeLong(Long.reverseBytes(MAGIC));
      reservedBytes = Long.BYTES;
      bytes = MappedBytes.mappedBytes(path.toFile(), CHUNK_BYTES, OVERLAP_BYTES);
    } catch (IOException e) {
      file.close();
      throw e;
    }
    bytes.singleThreadedCheckDisabled(true);
  }

  /** Begins a record, which may hold one text and any few numbers. */
  public RecordFile begin() throws IOException {
    if (recordStart + MOST_RECORD_BYTES > reservedBytes) {
      // Chronicle grows a file sparsely, and a store to a page that the disk lacks is a fault.
      file.seek(reservedBytes);
      file.write(zeros);
      reservedBytes += RESERVE_BYTES;
    }
    bytes.writePosition(recordStart + Integer.BYTES);
    return this;
  }

  /** Adds a number to the record. */
  public RecordFile number(long value) {
    bytes.writeStopBit(value);
    return this;
  }

  /** Adds a text to the record, cut to {@link #MOST_CHARS}. */
  public RecordFile text(String value) {
    bytes.writeUtf8(value.substring(0, Math.min(value.length(), MOST_CHARS)));
    return this;
  }

  /** Makes the record part of the file. */
  public void publish() {
    long end = bytes.writePosition();
    bytes.writeOrderedInt(recordStart, littleEndian((int) (end - recordStart - Integer.BYTES)));
    recordStart = (end + 3) & -4;
  }

  private static int littleEndian(int value) {
    return ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? value : Integer.reverseBytes(value);
  }

  /** Unmaps the file and trims the room that was never used. */
  @Override
  public void close() throws IOException {
    try (file) {
      bytes.releaseLast();
      BackgroundResourceReleaser.releasePendingResources();
      file.setLength(recordStart);
    }
  }
}
