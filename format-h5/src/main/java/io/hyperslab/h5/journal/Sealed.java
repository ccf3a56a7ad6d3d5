package io.hyperslab.h5.journal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.disk.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The form of all the journal's structures. They lie in space that HDF5 does not know of, where
 * anything else may lie instead, so one that fails its check is absent and not damage.
 *
 * <pre>
 * sealed = "HSJ" kind address:8 body crc32c:4
 * </pre>
 */
enum Sealed {
  ANCHOR('A'),
  TAIL('T'),
  RECORD('R'),
  SPARE('S'),
  SCRATCH('X');

  private static final int PREFIX_BYTES = 12;

  /** What a structure takes beyond its body. */
  static final int OVERHEAD_BYTES = PREFIX_BYTES + Integer.BYTES;

  private final int signature;

  Sealed(char kind) {
    signature = 'H' | 'S' << 8 | 'J' << 16 | kind << 24;
  }

  /** Returns a buffer that takes a body of this size. */
  ByteBuffer start(long address, int bodyBytes) {
    ByteBuffer out = ByteBuffer.allocate(OVERHEAD_BYTES + bodyBytes).order(LITTLE_ENDIAN);
    return out.putInt(signature).putLong(address);
  }

  /** Returns the structure, whose body may end in unused bytes. */
  @SuppressWarnings("ByteBufferBackingArray") // it is the whole array, from start
  static byte[] finish(ByteBuffer out) {
    int end = out.capacity() - Integer.BYTES;
    return out.putInt(end, checksum(out.array(), end)).array();
  }

  /** Returns the body of the structure at an address, if one of this kind and size is there. */
  @Nullable ByteBuffer read(Source source, long address, long sizeBytes) throws IOException {
    if (sizeBytes < OVERHEAD_BYTES
        || sizeBytes > Limits.HEAP_BYTES
        || source.available(address, sizeBytes) < sizeBytes) {
      return null;
    }
    return open(address, source.readBytes(address, sizeBytes, "the journal"));
  }

  /** As {@link #read}, for bytes that are at hand. */
  @Nullable ByteBuffer open(long address, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    int end = bytes.length - Integer.BYTES;
    boolean holds = starts(address, bytes) && in.getInt(end) == checksum(bytes, end);
    return holds ? in.position(PREFIX_BYTES).limit(end) : null;
  }

  /** Tells whether these bytes start as a structure of this kind does. */
  boolean starts(long address, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    return in.getInt() == signature && in.getLong() == address;
  }

  private static int checksum(byte[] bytes, int lengthBytes) {
    var crc = new CRC32C();
    crc.update(bytes, 0, lengthBytes);
    return (int) crc.getValue();
  }
}
