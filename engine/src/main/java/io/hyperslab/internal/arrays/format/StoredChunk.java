package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Shape;
import java.io.IOException;

/**
 * A chunk as it lies in its file.
 *
 * @param position counted in chunks along each axis
 * @param sizeBytes after any filters
 * @param skippedFilters bit i is set if filter i was not applied to it
 */
public record StoredChunk(Shape position, long offsetBytes, long sizeBytes, int skippedFilters) {
  /** Receives chunks. */
  @FunctionalInterface
  public interface Visitor {
    /** Takes the next one. */
    void visit(StoredChunk chunk) throws IOException;
  }
}
