package io.hyperslab.internal.arrays.span;

import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file that can name others. It tells the names, and opens nothing. Any thread may call. */
public interface Referrer {
  /** Where a path goes on, in another file. */
  record Exit(String file, String path) {}

  /** A run of a raw file that holds the next of a variable's bytes. */
  record Segment(String file, long offsetBytes, long sizeBytes) {}

  /** Turns stored elements into values. */
  @FunctionalInterface
  interface Decoder {
    /** It may overwrite the array. */
    Values decode(byte[] stored, int count) throws IOException;
  }

  /**
   * A variable whose elements are not its own: they come from segments if it has any, and otherwise
   * from mappings.
   *
   * @param blank the variable as if nothing had been written to it
   */
  record Elsewhere(
      TileMap blank, Decoder decoder, List<Segment> segments, List<Mapping> mappings) {}

  /** Returns the first external link on a path, with the rest of the path; or else null. */
  @Nullable Exit exit(String path) throws IOException;

  /** Returns the id that hard links to the object at a path have. */
  long objectId(String path) throws IOException;

  /** Returns where a variable's elements are, unless they are its own. */
  Optional<Elsewhere> elsewhere(Variable variable) throws IOException;
}
