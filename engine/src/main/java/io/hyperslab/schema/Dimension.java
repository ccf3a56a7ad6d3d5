package io.hyperslab.schema;

import java.io.Serializable;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * An axis that variables can share. It is a plain value, good in any file that defines its path.
 *
 * @param path the path from the root; empty for the anonymous axis of an HDF5 dataset
 * @param fixedLength empty when the axis is unlimited; its file knows the current length
 */
public record Dimension(String path, OptionalLong fixedLength) implements Serializable {
  /** Describes an axis. */
  public Dimension {
    path = path.isEmpty() ? path : Paths.named(path, "dimension");
    if (fixedLength.orElse(0) < 0) {
      throw new IllegalArgumentException(
          "dimension '%s' has the negative length %s".formatted(path, fixedLength.getAsLong()));
    }
  }

  /** Returns a fixed axis with no name, which only HDF5 can store. */
  public static Dimension anonymous(long length) {
    return new Dimension("", OptionalLong.of(length));
  }

  /** Returns an unlimited axis with no name, which only HDF5 can store. */
  public static Dimension anonymousUnlimited() {
    return new Dimension("", OptionalLong.empty());
  }

  /** Returns the last step of the path. */
  public String name() {
    return Paths.name(path);
  }

  /** Returns the group that defines this dimension. */
  public Group parent() {
    return Paths.parent(path);
  }

  /** Tells whether the axis grows as it is written. */
  public boolean isUnlimited() {
    return fixedLength.isEmpty();
  }

  /** Tells whether the axis has no name, and so belongs to one variable. */
  public boolean isAnonymous() {
    return path.isEmpty();
  }

  // A record's own equals and hashCode are linked on first use, which slows a first write.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dimension that
        && path.equals(that.path)
        && fixedLength.equals(that.fixedLength);
  }

  @Override
  public int hashCode() {
    return 31 * path.hashCode() + fixedLength.hashCode();
  }

  @Override
  public String toString() {
    return (isAnonymous() ? "" : path + "=")
        + (isUnlimited() ? "unlimited" : Long.toString(fixedLength.getAsLong()));
  }

  private Object writeReplace() {
    return new Serialised(path, fixedLength.orElse(-1));
  }

  /** An {@link OptionalLong} cannot be serialised, so -1 stands for no limit. */
  private record Serialised(String path, long length) implements Serializable {
    private Object readResolve() {
      return new Dimension(path, length < 0 ? OptionalLong.empty() : OptionalLong.of(length));
    }
  }
}
