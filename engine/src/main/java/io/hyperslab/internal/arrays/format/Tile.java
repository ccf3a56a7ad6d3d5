package io.hyperslab.internal.arrays.format;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.storage.Extent;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Where one tile of a {@link TileMap} is. */
public sealed interface Tile {
  /** A tile that was never written. */
  Tile ABSENT = new Absent();

  /** See {@link #ABSENT}. */
  record Absent() implements Tile {}

  /** In the file as it is, from this offset on. */
  record Plain(long offsetBytes) implements Tile {}

  /** In memory already. */
  record Held(MemorySegment bytes) implements Tile {}

  /** In the file, behind filters. */
  non-sealed interface Encoded extends Tile {
    /** Returns a value that is equal for the same stored bytes, for as long as none is written. */
    Object key();

    /** Returns the bytes of the file that {@link #load} reads, if it reads just one range. */
    default Optional<Extent> extent() {
      return Optional.empty();
    }

    /** Reads the tile and undoes its filters. */
    void load(ChunkBuffer target) throws IOException;
  }
}
