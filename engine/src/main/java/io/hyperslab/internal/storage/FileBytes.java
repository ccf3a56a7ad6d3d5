package io.hyperslab.internal.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The bytes that a format reads. Any threads may call at once. */
public interface FileBytes {
  /** Returns the length now. */
  long sizeBytes() throws IOException;

  /** Fills what remains of a buffer, and moves it to its limit. Too few bytes are an error. */
  void readBytes(long offsetBytes, ByteBuffer target) throws IOException;

  /** Reads many ranges at once. The list is the source's to reorder. */
  void read(List<Transfer> transfers) throws IOException;

  /** Tells whether each read costs a round trip, so that {@link #prefetch} pays. */
  default boolean isRemote() {
    return false;
  }

  /** Tells whether only one thread can reach the bytes. */
  default boolean isConfined() {
    return false;
  }

  /**
   * Announces that {@link #readBytes} is about to be asked for each of these ranges, whole and in
   * roughly this order, until the result is closed.
   */
  default Closeable prefetch(List<Extent> ranges) {
    return () -> {};
  }

  /** Says that metadata at these offsets will be read soon. */
  default void expectMetadata(long[] offsetsBytes) {}
}
