package io.hyperslab.source;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * The bytes of a file, wherever they are. Implement it to read from a store of your own. Any
 * threads may call at once, and the bytes must not change while the file is open.
 */
public interface ByteSource extends Closeable {
  /** Returns what messages call the file, so leave secrets out. */
  String name();

  /** Returns the length. */
  long sizeBytes() throws IOException;

  /**
   * Fills all that remains of a buffer, and so moves it to its limit. The range lies within {@link
   * #sizeBytes}. The buffer is not the source's to keep.
   */
  void read(long offsetBytes, ByteBuffer target) throws IOException;

  /**
   * Tells whether each read costs a round trip. If so, metadata is cached, nearby ranges are
   * joined, and many are read at once, on virtual threads that are interrupted when no longer
   * needed.
   */
  default boolean isRemote() {
    return false;
  }

  /** Releases what the source holds. */
  @Override
  default void close() throws IOException {}
}
