package io.hyperslab.cdf.classic;

import io.hyperslab.schema.Dimension;
import java.util.OptionalLong;

/** A dimension in the header. Its id is its place in the list, and survives renaming. */
final class StoredDimension {
  final int id;

  /** Zero marks the record dimension. */
  final long length;

  private Name name;
  private Dimension dimension;

  StoredDimension(int id, Name name, long length) {
    this.id = id;
    this.length = length;
    this.name = name;
    this.dimension = describe(name, length);
  }

  private static Dimension describe(Name name, long length) {
    return new Dimension(name.path(), length == 0 ? OptionalLong.empty() : OptionalLong.of(length));
  }

  Name name() {
    return name;
  }

  Dimension dimension() {
    return dimension;
  }

  boolean isRecord() {
    return length == 0;
  }

  void rename(Name newName) {
    name = newName;
    dimension = describe(newName, length);
  }
}
