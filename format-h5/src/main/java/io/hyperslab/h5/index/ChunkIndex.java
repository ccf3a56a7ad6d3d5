package io.hyperslab.h5.index;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds a dataset's chunks, in the file or in a writer's memory. Any thread may call. */
@FunctionalInterface
public interface ChunkIndex {
  /**
   * Returns the chunk at a position inside the dataset, counted in chunks along each axis, or null
   * if it was never written. The array belongs to the caller.
   */
  @Nullable Chunk find(long[] position) throws IOException;
}
