package io.hyperslab.h5.data;

import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.h5.index.ChunkIndex;
import io.hyperslab.h5.index.ChunkIndexes;
import io.hyperslab.pack.Shape;

/** Where a dataset's elements are. */
public sealed interface Store {
  /** In memory, since the object header held them. */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  record Compact(byte[] bytes) implements Store {}

  /** In one block, in row-major order; the address is undefined until something is written. */
  record Contiguous(long address) implements Store {}

  /**
   * In chunks of one shape.
   *
   * @param filtersEdges false if chunks that pass the dataset's edge are stored unfiltered
   */
  record Chunked(
      Shape chunk,
      ChunkIndex index,
      ChunkIndexes.Listing all,
      Pipeline pipeline,
      boolean filtersEdges)
      implements Store {}
}
