package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A writable file's objects, and which of them have changed since the last commit. */
final class Model {
  final GroupNode root;
  final boolean netCdf;
  final String fileName;
  private final Map<String, ObjectNode> items = new HashMap<>();
  private final Map<String, DimensionNode> axes = new HashMap<>();
  private final List<ObjectNode> changed = new ArrayList<>();
  private int nextAxisId;
  private long lastItemId;

  Model(HeaderWriter rootHeader, boolean netCdf, String fileName) {
    this.netCdf = netCdf;
    this.fileName = fileName;
    root = new GroupNode(null, "", rootHeader);
    register(root);
  }

  @Nullable ObjectNode find(String path) {
    ObjectNode found = items.get(path);
    return found == null && netCdf ? items.get(Names.normalized(path)) : found;
  }

  @Nullable DimensionNode findAxis(String path) {
    return axes.get(netCdf ? Names.normalized(path) : path);
  }

  ObjectNode item(String path) {
    return requireNonNull(find(path), path);
  }

  GroupNode folder(Group group) {
    return (GroupNode) item(group.path());
  }

  DatasetNode dataset(Variable variable) {
    return (DatasetNode) item(variable.path());
  }

  DimensionNode axis(Dimension dimension) {
    return requireNonNull(findAxis(dimension.path()), dimension.path());
  }

  /** Returns the variables, in the same order on every rank. */
  List<DatasetNode> datasets() {
    var datasets = new ArrayList<DatasetNode>();
    walk(item -> {
      if (item instanceof DatasetNode dataset && !dataset.isPlaceholder) {
        datasets.add(dataset);
      }
    });
    return datasets;
  }

  /** Tells whether a dimension's variables grow together. Plain HDF5 keeps none without a scale. */
  boolean binds(DimensionNode axis) {
    return netCdf || axis.scale != null;
  }

  int nextAxisId() {
    return nextAxisId;
  }

  void register(ObjectNode item) {
    item.id = item.id == 0 ? ++lastItemId : item.id;
    items.put(item.path(), item);
  }

  void register(DimensionNode axis) {
    axes.put(axis.dimension().path(), axis);
    axis.folder.axes.add(axis);
    nextAxisId = Math.max(nextAxisId, axis.id + 1);
  }

  /** Adds a new object to its group. */
  void link(ObjectNode item) {
    item.folder().links.put(item.linkName, item);
    touch(item.folder());
    touch(item);
  }

  /** Gives an object another link name. */
  void relink(ObjectNode item, String linkName) {
    if (!linkName.equals(item.linkName)) {
      item.folder().links.rename(item.linkName, linkName, item);
      item.linkName = linkName;
      touch(item.folder());
    }
  }

  /** Derives every path anew, after a rename. */
  void reindex() {
    items.clear();
    axes.clear();
    walk(item -> {
      item.describe();
      if (item instanceof GroupNode folder) {
        folder.axes.forEach(axis -> axes.put(axis.dimension().path(), axis));
      }
      if (!(item instanceof DatasetNode dataset && dataset.isPlaceholder)) {
        register(item);
      }
    });
  }

  /** Visits parents before their members. */
  private void walk(Consumer<ObjectNode> visitor) {
    var pending = new ArrayDeque<ObjectNode>(List.of(root));
    while (!pending.isEmpty()) {
      ObjectNode item = pending.remove();
      visitor.accept(item);
      if (item instanceof GroupNode folder) {
        pending.addAll(folder.links.contents());
      }
    }
  }

  /** Notes that the next commit must write an object's header. */
  void touch(ObjectNode item) {
    if (!item.dirty) {
      item.dirty = true;
      changed.add(item);
    }
  }

  /** Returns the objects that have changed, which then count as unchanged. */
  List<ObjectNode> takeChanged() {
    var taken = new ArrayList<>(changed);
    changed.clear();
    taken.forEach(item -> item.dirty = false);
    return taken;
  }

  /** Refuses to change an object whose header another library put across two pages. */
  void requireChangeable(@Nullable ObjectNode item) throws UnsupportedFeatureException {
    if (item != null && !item.changeable) {
      throw refusal(
          item.path(), "another library made it, in a form that no single write can change");
    }
  }

  /** Returns the report that the file cannot take something. */
  UnsupportedFeatureException refusal(String what, String reason) {
    return new UnsupportedFeatureException(
        "%s: cannot write '%s' in %s: %s"
            .formatted(fileName, what, netCdf ? "netCDF-4" : "HDF5", reason));
  }
}
