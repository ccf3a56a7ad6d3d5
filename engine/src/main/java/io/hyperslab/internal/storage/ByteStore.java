package io.hyperslab.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The bytes that a format writes. Every call is this rank's own, and any threads may call. */
public interface ByteStore extends FileBytes {
  /** Writes what remains of a buffer, and moves it to its limit. */
  void writeBytes(long offsetBytes, ByteBuffer source) throws IOException;

  /**
   * As {@link #writeBytes}, but without its check that nobody has cut the file short. That halves
   * the system calls of a caller that has only just written.
   */
  void writeMoreBytes(long offsetBytes, ByteBuffer source) throws IOException;

  /**
   * Writes many ranges at once, and lengthens the file as needed. Where they overlap, the later one
   * wins. The list is the store's to reorder.
   */
  void write(List<Transfer> transfers) throws IOException;

  /**
   * Makes the file at least this long; the new part reads as zeros. That may write the last byte,
   * so nobody else may be writing it.
   */
  void grow(long sizeBytes) throws IOException;

  /** Puts this rank's writes on disk. */
  void force() throws IOException;
}
