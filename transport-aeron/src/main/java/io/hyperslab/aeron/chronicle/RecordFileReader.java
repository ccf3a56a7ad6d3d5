package io.hyperslab.aeron.chronicle;

import io.hyperslab.CorruptFileException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;

/**
 * Reads a {@link RecordFile} from its start, in constant memory, even while it is being written.
 */
public final class RecordFileReader implements AutoCloseable {
  private final Path path;
  private final DataInputStream in;
  private final byte[] record = new byte[RecordFile.MOST_RECORD_BYTES];
  private final Bytes<byte[]> fields;
  private long recordStart;
  private long nextStart = Long.BYTES;

  /** Opens a journal. */
  public RecordFileReader(Path path) throws IOException {
    Chronicle.prepare();
    this.path = path;
    this.fields = Bytes.wrapForRead(record);
    this.in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path), 1 << 16));
  }

  /** Moves to the next record, and returns whether there is one. */
  public boolean next() throws IOException {
    if (recordStart == 0) {
      int read = in.readNBytes(record, 0, Long.BYTES);
      if (read == 0) {
        return false; // The writer was killed as it began.
      }
      if (read < Long.BYTES || words().getLong() != RecordFile.MAGIC) {
        throw corrupt("this is not a Hyperslab trace");
      }
    }
    recordStart = nextStart;
    int lengthBytes = in.readNBytes(record, 0, Integer.BYTES) == 0 ? 0 : words().getInt();
    if (lengthBytes == 0) {
      return false;
    }
    if (lengthBytes < 0 || lengthBytes > record.length) {
      throw corrupt("a record claims " + lengthBytes + " bytes");
    }
    int paddedBytes = (lengthBytes + 3) & -4;
    if (in.readNBytes(record, 0, paddedBytes) < paddedBytes) {
      throw corrupt("the file ends inside a record");
    }
    fields.readPositionRemaining(0, lengthBytes);
    nextStart += Integer.BYTES + paddedBytes;
    return true;
  }

  private ByteBuffer words() {
    return ByteBuffer.wrap(record).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The record's next field, a number. */
  public long number() throws IOException {
    if (fields.readRemaining() == 0) {
      throw corrupt("a record lacks a field");
    }
    try {
      return fields.readStopBit();
    } catch (RuntimeException e) {
      throw corrupt("a number is malformed: " + e);
    }
  }

  /** The record's next field, a text. */
  public String text() throws IOException {
    long start = fields.readPosition();
    long lengthBytes = number();
    if (lengthBytes < 0 || lengthBytes > fields.readRemaining()) {
      throw corrupt("a text claims " + lengthBytes + " bytes");
    }
    try {
      return String.valueOf(fields.readPosition(start).readUtf8());
    } catch (RuntimeException e) {
      throw corrupt("a text is malformed: " + e);
    }
  }

  /** An error that names the file and the current record. */
  public CorruptFileException corrupt(String problem) {
    return new CorruptFileException(path, recordStart, problem);
  }

  @Override
  public void close() throws IOException {
    fields.releaseLast();
    in.close();
  }
}
