package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.schema.Attribute;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renames objects, dimensions and attributes. Local, with the same result on every rank. */
final class Renames {
  private final Model model;
  private final Scales scales;

  Renames(Model model) {
    this.model = model;
    scales = new Scales(model);
  }

  /** Returns a name as it would be stored. */
  String stored(String name) {
    return model.netCdf ? Names.normalized(name) : name;
  }

  void rename(ObjectNode item, String name) throws IOException {
    String path = item.folder().node().resolve(name);
    Names.requireLinkName(model, path, name);
    model.requireChangeable(item.folder());
    if (item instanceof DatasetNode dataset) {
      requireRoom(dataset, model.findAxis(path), path, name);
    }
    var touched = new ArrayList<DimensionNode>();
    for (String either : List.of(item.path(), path)) {
      DimensionNode axis = model.findAxis(either);
      requireApart(path, axis != null && item instanceof GroupNode);
      if (axis != null && item instanceof DatasetNode) {
        scales.requireChangeable(axis);
        touched.add(axis);
      }
    }
    touched.forEach(scales::release);
    item.name = name;
    model.relink(item, name);
    model.reindex();
    for (DimensionNode axis : touched) {
      scales.bind(axis);
    }
  }

  void rename(DimensionNode axis, String name) throws IOException {
    String path = axis.folder.node().resolve(name);
    Names.requireLinkName(model, path, name);
    requireApart(path, model.find(path) instanceof GroupNode);
    model.requireChangeable(axis.folder);
    if (model.find(path) instanceof DatasetNode dataset) {
      requireRoom(dataset, axis, path, name);
    }
    scales.requireChangeable(axis);
    scales.release(axis);
    axis.name = name;
    model.reindex();
    scales.bind(axis);
  }

  /** Checks the new name of an attribute, and returns the attribute under it. */
  StoredAttribute renamed(ObjectNode owner, String oldName, String name) throws IOException {
    String what = owner.path() + ":" + name;
    Names.requireAttributeName(model, what, name);
    model.requireChangeable(owner);
    if (owner.attributes.get(name) != null) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
    StoredAttribute renamed = requireNonNull(owner.attributes.get(oldName)).renamed(name);
    Attribute value = requireNonNull(renamed.value);
    Attribute fitted =
        owner instanceof DatasetNode dataset
            ? Names.fitted(model, what, dataset.node().type(), value)
            : value;
    return fitted.equals(value) ? renamed : StoredAttribute.of(fitted, model.netCdf);
  }

  private void requireRoom(
      DatasetNode dataset, @Nullable DimensionNode namesake, String path, String name)
      throws UnsupportedFeatureException {
    if (namesake != null && dataset.axes.indexOf(namesake) != 0) {
      Names.requireRoomForPrefix(model, path, name);
    }
  }

  private void requireApart(String path, boolean clashes) throws UnsupportedFeatureException {
    if (clashes && model.netCdf) {
      throw model.refusal(path, "a group and a dimension cannot share a name");
    }
  }
}
