package io.hyperslab.internal.arrays.format;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import java.io.IOException;

/** Takes the new chunks of one filtered variable. None overwrites its earlier version. */
public interface ChunkSink {
  /** Applies the filters in place. Any thread may call. */
  void encode(long[] position, ChunkBuffer chunk);

  /**
   * Returns where a lone rank may write a chunk's elements in place, because the format keeps it
   * unfiltered while it fills; or else -1.
   */
  long plainOffsetBytes(long[] position);

  /** Returns a place in the file. Every rank asks for every chunk, in the same order. */
  long allocate(long sizeBytes);

  /** Notes that a chunk has been written to its place. Every rank does, in the same order. */
  void put(long[] position, long offsetBytes, long sizeBytes) throws IOException;
}
