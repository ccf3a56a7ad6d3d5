package io.hyperslab.schema;

import org.jspecify.annotations.Nullable;

/**
 * A folder of variables, dimensions and groups. The classic formats have only the root.
 *
 * @param path the path from the root; a missing leading slash is added
 */
public record Group(String path) implements Node {
  /** The top group, whose attributes are the file's global ones. */
  public static final Group ROOT = new Group("/");

  /** Names the group at a path. */
  public Group {
    path = Paths.absolute(path);
  }

  // A record's own equals and hashCode are linked on first use, which slows a first write.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Group that && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }

  /** Returns the path of a member of this group. */
  public String resolve(String name) {
    return Paths.absolute(path.length() == 1 ? name : path + "/" + name);
  }
}
