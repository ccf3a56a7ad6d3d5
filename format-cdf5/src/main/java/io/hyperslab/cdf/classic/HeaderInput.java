package io.hyperslab.cdf.classic;

import io.hyperslab.CorruptFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The bytes at the start of a file, fetched as the parser needs them. No size that the file claims
 * is believed before it is checked against the file's length and the heap.
 */
final class HeaderInput {
  private static final int FIRST_READ_BYTES = 8192;
  private static final int HEAP_PER_BYTE = 4;
  private static final int HEAP_PER_NAME = 256;

  /** Fills a buffer from a file. */
  @FunctionalInterface
  interface Source {
    void read(long offsetBytes, ByteBuffer target) throws IOException;
  }

  final long fileBytes;
  private final Path path;
  private final Source source;
  private final long heapBudgetBytes = Runtime.getRuntime().maxMemory() / 4 * 3;
  private ByteBuffer fetched = ByteBuffer.allocate(0);
  private int position;
  private long names;

  HeaderInput(Path path, long fileBytes, Source source) {
    this.path = path;
    this.fileBytes = fileBytes;
    this.source = source;
  }

  static HeaderInput of(Path path, byte[] bytes) {
    return new HeaderInput(
        path, bytes.length, (at, target) -> target.put(bytes, (int) at, target.remaining()));
  }

  int position() {
    return position;
  }

  /** Returns all that has been parsed. */
  byte[] consumed() {
    return Arrays.copyOf(fetched.array(), position);
  }

  /** Reads a word of 4 bytes, unsigned, or of 8. */
  long word(int widthBytes, String what) throws IOException {
    int at = advance(widthBytes, what);
    return widthBytes == 8 ? fetched.getLong(at) : Integer.toUnsignedLong(fetched.getInt(at));
  }

  /** Reads bytes and skips the padding after them, whatever it holds. */
  byte[] padded(long lengthBytes, String what) throws IOException {
    int at = advance(lengthBytes + (-lengthBytes & 3), what);
    return Arrays.copyOfRange(fetched.array(), at, at + (int) lengthBytes);
  }

  /** Counts the objects that a name and what it names will take. */
  void countName() {
    names++;
  }

  CorruptFileException corrupt(long offsetBytes, String problem) {
    return new CorruptFileException(path, offsetBytes, problem);
  }

  private int advance(long lengthBytes, String what) throws IOException {
    if (lengthBytes > fileBytes - position) {
      throw corrupt(
          position,
          "%s needs %s bytes, but the file ends at byte %s"
              .formatted(what, lengthBytes, fileBytes));
    }
    long end = position + lengthBytes;
    if (end > Header.MAX_BYTES) {
      throw corrupt(
          position,
          "%s takes the header to %s bytes, past the limit of %s"
              .formatted(what, end, Header.MAX_BYTES));
    }
    if (end * HEAP_PER_BYTE + names * HEAP_PER_NAME > heapBudgetBytes) {
      throw corrupt(
          position,
          "%s takes the header to %s bytes and %s names, too much for this heap;"
                  .formatted(what, end, names)
              + " if the file is sound, raise -Xmx");
    }
    if (end > fetched.capacity()) {
      fetch(end);
    }
    int start = position;
    position = (int) end;
    return start;
  }

  private void fetch(long endBytes) throws IOException {
    int known = fetched.capacity();
    long wanted = Math.max(endBytes, known + known / 2L) + FIRST_READ_BYTES;
    fetched = ByteBuffer.wrap(Arrays.copyOf(fetched.array(), (int) Math.min(wanted, fileBytes)));
    source.read(known, fetched.slice(known, fetched.capacity() - known));
  }
}
