package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans new names for objects and dimensions. Local, with the same result on every rank. */
final class Renames {
  private final Model model;
  private final Scales scales;

  Renames(Model model, Scales scales) {
    this.model = model;
    this.scales = scales;
  }

  /** Plans to rename the link that leads to a node, which may be a soft link. */
  Step rename(Node node, String given) throws IOException {
    GroupNode folder = model.folder(node.parent());
    String name = model.stored(given);
    String path = node.parent().resolve(name);
    String oldName = model.shown(requireNonNull(folder.linkNameOf(node.name())));
    Names.requireNewLink(folder, path, name);
    boolean isVariable =
        folder.target(folder.link(requireNonNull(folder.linkNameOf(oldName))))
            instanceof DatasetNode;
    DimensionNode left = folder.axis(oldName);
    DimensionNode joined = folder.axis(name);
    Names.requireApart(model, path, joined != null && !isVariable);
    requireRoom(folder, oldName, joined, name);
    var axes = new ArrayList<DimensionNode>();
    for (DimensionNode axis : Arrays.asList(left, joined)) {
      if (axis != null) {
        scales.prepareBinding(axis, isVariable && axis.equals(joined));
        axes.add(axis);
      }
    }
    return () -> {
      for (DimensionNode axis : axes) {
        scales.release(axis);
      }
      folder.relink(requireNonNull(folder.linkNameOf(oldName)), name);
      ObjectNode item = folder.target(folder.link(name));
      if (item != null && item.isNamed(folder, name)) {
        item.name = name;
      }
      model.forgetPaths();
      for (DimensionNode axis : axes) {
        scales.bind(axis);
      }
    };
  }

  Step rename(Dimension dimension, String given) throws IOException {
    DimensionNode axis = model.axis(dimension);
    String name = model.stored(given);
    Names.requireLinkName(model, axis.folder.node().resolve(name), name);
    scales.requireRoom(axis.folder, name);
    requireRoom(axis.folder, name, axis, name);
    scales.prepareBinding(axis, axis.folder.linkNameOf(name) != null);
    return () -> {
      scales.release(axis);
      axis.folder.rename(axis, name);
      model.forgetPaths();
      scales.bind(axis);
    };
  }

  /** Checks the new name of an attribute, and returns the attribute under it. */
  StoredAttribute renamed(ObjectNode owner, String oldName, String name) throws IOException {
    String what = owner.path() + ":" + name;
    Names.requireAttributeName(model, what, name, false);
    Table<StoredAttribute> attributes = owner.prepareAttributes();
    if (attributes.get(name) != null) {
      throw model.refusal(what, "the format keeps that name for itself");
    }
    StoredAttribute renamed = requireNonNull(attributes.get(oldName)).renamed(owner, name);
    if (owner instanceof DatasetNode dataset && name.equals(Attribute.FILL_VALUE)) {
      Attribute value = renamed.value(owner);
      Attribute fitted = Names.fitted(model, what, dataset.node().type(), value);
      if (fitted.equals(value)) {
        return renamed;
      }
      if (NetCdfRules.isUserDefined(fitted.type())) {
        throw model.refusal(what, "a fill value has its variable's type, unlike " + value);
      }
      return AttributeForms.isText(fitted)
          ? AttributeForms.text(model, fitted, null)
          : AttributeForms.of(
              model, fitted, ElementType.of(model, fitted.type(), null), null, Map.of());
    }
    return renamed;
  }

  /** Checks the name that a member of a group is about to share with a dimension. */
  private void requireRoom(
      GroupNode folder, String member, @Nullable DimensionNode namesake, String name)
      throws IOException {
    String linkName = folder.linkNameOf(member);
    if (namesake != null
        && linkName != null
        && folder.target(folder.link(linkName)) instanceof DatasetNode dataset) {
      if (dataset.axes.indexOf(namesake) != 0) {
        Names.requireRoomForPrefix(model, folder.node().resolve(name), name);
      } else if (model.netCdf
          && (dataset.visibleAttribute(NetCdfNames.CLASS).isPresent()
              || dataset.visibleAttribute(NetCdfNames.NAME).isPresent())) {
        throw model.refusal(
            folder.node().resolve(name), "a coordinate variable has no attribute CLASS or NAME");
      }
    }
  }
}
