package io.hyperslab.internal.arrays.format;

import io.hyperslab.pack.Shape;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Where a variable's elements lie: a format's whole part in a transfer. The variable is cut into
 * equal tiles, which are its chunks, or else it is one tile. A map holds for one call, in which any
 * thread may use it. Nobody changes its arrays.
 */
public interface TileMap {
  /** Returns the extent that is stored; elements past it read as {@link #fill}. */
  Shape shape();

  /** Returns the shape of every tile, or null if there is just one. Tiles may pass the edges. */
  @Nullable Shape chunk();

  /** Returns, for each axis, the distance between neighbours within a tile. */
  long[] stridesBytes();

  /** Returns how an element is stored. */
  ElementForm element();

  /** Tells whether tiles pass through filters, and so are written only whole. */
  default boolean isFiltered() {
    return false;
  }

  /** Returns the stored element that stands for those never written; with no bytes, zeros. */
  default byte[] fill() {
    return new byte[0];
  }

  /** Finds the tile at a position inside the shape, counted in tiles along each axis. */
  Tile find(long[] position) throws IOException;

  /** Visits the chunks that are stored, in the same order on every rank. */
  default void forEachChunk(StoredChunk.Visitor visitor) throws IOException {}

  /** Returns the bytes that the elements take in the file, after any filters. */
  default long storedBytes() throws IOException {
    return shape().elementCount() * element().sizeBytes();
  }

  /**
   * Returns a value that is equal where the same filtered chunk means the same elements, in any
   * file; or null if there are no filters, or the elements point into their file.
   */
  default @Nullable Object chunkForm() {
    return null;
  }
}
