package io.hyperslab.schema;

import java.io.Serializable;

/**
 * The definition of a name for something that is defined elsewhere. Only plain HDF5 stores one.
 *
 * @param path the name's path from the root; a missing leading slash is added
 * @param kind how it leads to its target
 * @param file the other file of an external link; else empty
 * @param target the path that it leads to; a soft link's may be relative to the link's group
 */
public record Alias(String path, Kind kind, String file, String target) implements Serializable {
  /** How a name leads to its target. */
  public enum Kind {
    /** As a second name, equal to the first. The target must exist. */
    HARD,
    /** By a path, which may lead nowhere. */
    SOFT,
    /** By a path in another file. */
    EXTERNAL
  }

  /** Describes a name. */
  public Alias {
    path = Paths.named(path, "link");
    target = kind == Kind.HARD ? Paths.absolute(target) : target;
    if (target.isEmpty() || file.isEmpty() == (kind == Kind.EXTERNAL)) {
      throw new IllegalArgumentException(
          "link '%s' needs a target, and a file exactly if it is external".formatted(path));
    }
  }
}
