package io.hyperslab.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array in a file: a netCDF variable or an HDF5 dataset. It is a plain value that files look up
 * by path, so it keeps working when its file is reopened.
 *
 * @param path the path from the root; a missing leading slash is added
 * @param type the type of one element
 * @param dimensions the axes, slowest first; none for a scalar
 * @param encoding how the elements are stored
 */
public record Variable(String path, ValueType type, List<Dimension> dimensions, Encoding encoding)
    implements Node {
  /** Describes an array. */
  public Variable {
    path = Paths.named(path, "variable");
    dimensions = List.copyOf(dimensions);
    int chunkRank = encoding.chunk().isPresent() ? encoding.chunk().get().rank() : -1;
    if (chunkRank >= 0 && chunkRank != dimensions.size()) {
      throw new IllegalArgumentException(
          "variable '%s' has %s dimensions, but its chunks have %s"
              .formatted(path, dimensions.size(), chunkRank));
    }
  }

  /** Returns the number of axes. */
  public int rank() {
    return dimensions.size();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Variable that
            && path.equals(that.path)
            && type.equals(that.type)
            && dimensions.equals(that.dimensions)
            && encoding.equals(that.encoding));
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }

  @Override
  public String toString() {
    return type + " " + path + dimensions;
  }
}
