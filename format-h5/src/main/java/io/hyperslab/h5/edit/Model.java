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
  final Folder root;
  final boolean netCdf;
  final String fileName;
  private final Map<String, Item> items = new HashMap<>();
  private final Map<String, Axis> axes = new HashMap<>();
  private final List<Item> changed = new ArrayList<>();
  private int nextAxisId;
  private long lastItemId;

  Model(HeaderWriter rootHeader, boolean netCdf, String fileName) {
    this.netCdf = netCdf;
    this.fileName = fileName;
    root = new Folder(null, "", rootHeader);
    register(root);
  }

  @Nullable Item find(String path) {
    Item found = items.get(path);
    return found == null && netCdf ? items.get(Names.normalized(path)) : found;
  }

  @Nullable Axis findAxis(String path) {
    return axes.get(netCdf ? Names.normalized(path) : path);
  }

  Item item(String path) {
    return requireNonNull(find(path), path);
  }

  Folder folder(Group group) {
    return (Folder) item(group.path());
  }

  Dataset dataset(Variable variable) {
    return (Dataset) item(variable.path());
  }

  Axis axis(Dimension dimension) {
    return requireNonNull(findAxis(dimension.path()), dimension.path());
  }

  /** Returns the variables, in the same order on every rank. */
  List<Dataset> datasets() {
    var datasets = new ArrayList<Dataset>();
    walk(item -> {
      if (item instanceof Dataset dataset && !dataset.isPlaceholder) {
        datasets.add(dataset);
      }
    });
    return datasets;
  }

  /** Tells whether a dimension's variables grow together. Plain HDF5 keeps none without a scale. */
  boolean binds(Axis axis) {
    return netCdf || axis.scale != null;
  }

  int nextAxisId() {
    return nextAxisId;
  }

  void register(Item item) {
    item.id = item.id == 0 ? ++lastItemId : item.id;
    items.put(item.path(), item);
  }

  void register(Axis axis) {
    axes.put(axis.dimension().path(), axis);
    axis.folder.axes.add(axis);
    nextAxisId = Math.max(nextAxisId, axis.id + 1);
  }

  /** Adds a new object to its group. */
  void link(Item item) {
    item.folder().links.put(item.linkName, item);
    touch(item.folder());
    touch(item);
  }

  /** Gives an object another link name. */
  void relink(Item item, String linkName) {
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
      if (item instanceof Folder folder) {
        folder.axes.forEach(axis -> axes.put(axis.dimension().path(), axis));
      }
      if (!(item instanceof Dataset dataset && dataset.isPlaceholder)) {
        register(item);
      }
    });
  }

  /** Visits parents before their members. */
  private void walk(Consumer<Item> visitor) {
    var pending = new ArrayDeque<Item>(List.of(root));
    while (!pending.isEmpty()) {
      Item item = pending.remove();
      visitor.accept(item);
      if (item instanceof Folder folder) {
        pending.addAll(folder.links.contents());
      }
    }
  }

  /** Notes that the next commit must write an object's header. */
  void touch(Item item) {
    if (!item.dirty) {
      item.dirty = true;
      changed.add(item);
    }
  }

  /** Returns the objects that have changed, which then count as unchanged. */
  List<Item> takeChanged() {
    var taken = new ArrayList<>(changed);
    changed.clear();
    taken.forEach(item -> item.dirty = false);
    return taken;
  }

  /** Refuses to change an object whose header another library put across two pages. */
  void requireChangeable(@Nullable Item item) throws UnsupportedFeatureException {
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
