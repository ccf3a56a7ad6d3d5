package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.view.Scale;
import io.hyperslab.h5.view.ScaleMarks;
import io.hyperslab.schema.Dimension;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A named dimension. */
final class DimensionNode {
  final GroupNode folder;
  final OptionalLong fixedLength;

  /** The dimension as it was when the file was opened; null if it is newer. */
  final @Nullable Scale stored;

  /** netCDF-4's number for the dimension, unique in the file; negative until it is known. */
  int id;

  String name;
  long length;

  /** The dimension scale: the coordinate variable, or else a placeholder. */
  @Nullable DatasetNode scale;

  /** The datasets that the scale lists; null until that is prepared. */
  @Nullable ReferenceList references;

  private Set<DatasetNode> users = new LinkedHashSet<>();
  private boolean knowsUsers;

  DimensionNode(GroupNode folder, Dimension dimension, int id) {
    this.folder = folder;
    this.id = id;
    stored = null;
    name = dimension.name();
    fixedLength = dimension.fixedLength();
    length = fixedLength.orElse(0);
    references = new ReferenceList(new long[0]);
    knowsUsers = true;
  }

  DimensionNode(GroupNode folder, Scale stored, long length) {
    this.folder = folder;
    this.stored = stored;
    this.length = length;
    id = stored.marks().id() == ScaleMarks.NO_ID ? -1 : (int) stored.marks().id();
    name = stored.dimension().name();
    fixedLength = stored.dimension().fixedLength();
  }

  Dimension dimension() {
    return new Dimension(folder.node().resolve(name), fixedLength);
  }

  /** Tells whether the variables grow together. In plain HDF5 only a coordinate makes them. */
  boolean binds() {
    return fixedLength.isEmpty()
        && (folder.model.netCdf || (scale != null && !scale.isPlaceholder));
  }

  /** Returns the variables that have this dimension, in the same order on every rank. */
  Set<DatasetNode> users() throws IOException {
    if (!knowsUsers) {
      var all = new LinkedHashSet<DatasetNode>();
      Model model = folder.model;
      for (String path : model.base().dimensions().users(requireNonNull(stored).dimension())) {
        if (model.adopt(path) instanceof DatasetNode user
            && !user.isPlaceholder
            && !user.isDeleted
            && user.axes.contains(this)) {
          all.add(user);
        }
      }
      all.addAll(users);
      users = all;
      knowsUsers = true;
    }
    return users;
  }

  /** Gives an unlimited dimension the length of its longest variable. */
  void measure() throws IOException {
    length = 0;
    for (DatasetNode user : users()) {
      for (int i = 0; i < user.axes.size(); i++) {
        length = equals(user.axes.get(i)) ? Math.max(length, user.shape.length(i)) : length;
      }
    }
  }

  void add(DatasetNode user) {
    users.add(user);
  }

  void remove(DatasetNode user) {
    users.remove(user);
  }
}
