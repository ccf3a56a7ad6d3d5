package io.hyperslab.h5.edit;

import io.hyperslab.schema.Dimension;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A named dimension. */
final class DimensionNode {
  final GroupNode folder;
  final OptionalLong fixedLength;

  /** netCDF-4's number for the dimension, unique in the file. */
  final int id;

  /** The datasets that have this dimension, in the order of definition. */
  final Set<DatasetNode> users = new LinkedHashSet<>();

  String name;
  long length;

  /** The dimension scale: the coordinate variable, or in netCDF-4 else the placeholder. */
  @Nullable DatasetNode scale;

  DimensionNode(GroupNode folder, Dimension dimension, int id) {
    this.folder = folder;
    this.id = id;
    name = dimension.name();
    fixedLength = dimension.fixedLength();
    length = fixedLength.orElse(0);
  }

  Dimension dimension() {
    return new Dimension(folder.node().resolve(name), fixedLength);
  }
}
