package io.hyperslab.internal.arrays.format;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import java.io.IOException;

/** Takes the new chunks of one filtered variable. A chunk never overwrites its earlier version. */
public interface ChunkSink {
  /** Applies the filters in place. Any thread may call. */
  void encode(ChunkBuffer chunk);

  /** Returns a place in the file. Every rank asks for every chunk, in the same order. */
  long allocate(long sizeBytes);

  /** Notes that a chunk has been written to its place. Every rank does, in the same order. */
  void put(long[] position, long offsetBytes, long sizeBytes) throws IOException;
}
