package io.hyperslab.internal.arrays.format;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.ranks.vote.Agreement;
import java.io.IOException;
import java.io.Serializable;

/** Takes the new chunks of one filtered variable. None overwrites its earlier version. */
public interface ChunkSink {
  /** Returns the filters that a chunk encoded now leaves out: bit i stands for filter i. */
  int skippedFilters(long[] position);

  /**
   * Settles how a chunk will pass through the other filters, which may depend on the chunks before
   * it. The step does that, in place; any thread may run it, at any time.
   */
  Agreement.Step encoding(ChunkBuffer chunk, int skippedFilters) throws IOException;

  /** Returns the filters in a form that works in any process, with no file. */
  Filters detached();

  /** See {@link #detached}. Any thread may call. */
  interface Filters extends Serializable {
    /** Filters a chunk in place, and returns the mask of the filters that it left out. */
    int encode(ChunkBuffer chunk) throws IOException;
  }

  /** Undoes {@link #encoding}. Any thread may call, at any time. */
  void decode(ChunkBuffer chunk, int skippedFilters) throws IOException;

  /**
   * Returns where a lone rank may write a chunk's elements in place, because the format keeps it
   * unfiltered while it fills; or else -1.
   */
  long plainOffsetBytes(long[] position);

  /** Returns a place in the file. Every rank asks for every chunk, in the same order. */
  long allocate(long sizeBytes);

  /** Notes that a chunk has been written to its place. Every rank does, in the same order. */
  void put(StoredChunk chunk) throws IOException;
}
