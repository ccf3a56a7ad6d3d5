package io.hyperslab.internal.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The bytes that a format reads. Any threads may call at once. */
public interface ByteSource {
  /** Returns the length now. */
  long sizeBytes() throws IOException;

  /** Fills what remains of a buffer, and moves it to its limit. Too few bytes are an error. */
  void readBytes(long offsetBytes, ByteBuffer target) throws IOException;

  /** Reads many ranges at once. The list is the source's to reorder. */
  void read(List<Transfer> transfers) throws IOException;
}
