package io.hyperslab.schema;

/**
 * One name in a group. HDF5 lets an object have several names, and groups contain themselves.
 *
 * @param path the name's path from the root
 * @param kind what the name leads to
 * @param objectId equal for hard links to the same object, within one open file
 * @param detail a soft or external link's target, or why the object cannot be read; else empty
 */
public record Link(String path, Kind kind, long objectId, String detail) {
  /** What a name leads to. */
  public enum Kind {
    /** A group, by a hard link. */
    GROUP,
    /** A variable, by a hard link. */
    VARIABLE,
    /** Another path in the same file, which may not exist. */
    SOFT,
    /** Something in another file, which is not opened unless the caller follows links. */
    EXTERNAL,
    /** An object whose description is damaged or unsupported. */
    UNREADABLE
  }

  /** Returns the last step of the path. */
  public String name() {
    return Paths.name(path);
  }
}
