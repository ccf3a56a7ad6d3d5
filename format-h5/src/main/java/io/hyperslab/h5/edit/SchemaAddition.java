package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.RangeException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A schema on its way into a file. Building one checks everything and changes nothing, so a refusal
 * leaves the file as it was. It is local, and gives the same result on every rank.
 */
final class SchemaAddition implements Step {
  /** Creation order has 16 bits, and bookkeeping needs a few. */
  private static final int MOST_ATTRIBUTES = 65_000;

  private final Model model;
  private final Scales scales;
  private final NetCdfRules rules;
  private final Map<String, ObjectNode> items = new LinkedHashMap<>();
  private final Map<String, DimensionNode> axes = new LinkedHashMap<>();

  /** The file's dimensions whose names something new shares. */
  private final List<DimensionNode> namesakes = new ArrayList<>();

  private final Set<DatasetNode> datasets = new LinkedHashSet<>();
  private final Map<ObjectNode, List<StoredAttribute>> attributes = new LinkedHashMap<>();
  private final Map<DatasetNode, Fill> refills = new LinkedHashMap<>();

  SchemaAddition(Model model, Scales scales, Schema schema) throws IOException {
    this.model = model;
    this.scales = scales;
    rules = new NetCdfRules(model);
    for (Group given : schema.groups()) {
      if (find(given.path()) == null) {
        var group = new Group(model.stored(given.path()));
        rules.requireGroups(group.path());
        GroupNode folder = folder(group);
        items.put(group.path(), new GroupNode(model, folder, (Group) placed(folder, group)));
      }
    }
    int firstId = schema.dimensions().isEmpty() ? 0 : scales.prepareNew();
    for (Dimension dimension : schema.dimensions()) {
      add(dimension, firstId + axes.size());
    }
    for (Variable variable : schema.variables()) {
      add(variable);
    }
    for (var owned : schema.attributes().entrySet()) {
      add(requireNonNull(find(owned.getKey())), owned.getValue());
    }
    for (DatasetNode dataset : datasets) {
      List<Attribute> stated = Encodings.attributes(dataset.node().encoding());
      if (!stated.isEmpty()) {
        add(dataset, stated);
      }
    }
  }

  private @Nullable ObjectNode find(String path) throws IOException {
    ObjectNode added = items.get(model.stored(path));
    return added == null ? model.find(path) : added;
  }

  /** Returns the group of a new group or variable, ready for its link. */
  private GroupNode folder(Node node) throws IOException {
    var folder = (GroupNode) requireNonNull(find(node.parent().path()));
    String name = model.stored(node.name());
    Names.requireNewLink(folder, node.path(), name);
    if (items.containsKey(model.stored(node.path()))) {
      throw model.refusal(node.path(), "it is defined twice, once its name is normalized");
    }
    DimensionNode namesake = folder.axis(name);
    if (namesake != null) {
      Names.requireApart(model, node.path(), node instanceof Group);
      scales.prepareBinding(namesake, node instanceof Variable);
      namesakes.add(namesake);
    }
    return folder;
  }

  /** Returns a new node's own path, which differs if it was reached through a second name. */
  private Node placed(GroupNode folder, Node node) {
    String name = model.stored(node.name());
    boolean isOwn = name.equals(node.name()) && folder.node().equals(node.parent());
    return isOwn ? node : new Group(folder.node().resolve(name));
  }

  private void add(Dimension dimension, int id) throws IOException {
    String path = model.stored(dimension.path());
    String name = model.stored(dimension.name());
    var folder = (GroupNode) requireNonNull(find(dimension.parent().path()));
    Names.requireLinkName(model, path, name);
    Names.requireApart(model, path, items.get(path) instanceof GroupNode);
    rules.requireDimension(dimension, axes.values());
    folder.prepareLinks();
    scales.requireRoom(folder, name);
    if (folder.linkNameOf(name) != null) {
      Names.requireRoomForPrefix(model, path, name);
    }
    var axis = new DimensionNode(folder, new Dimension(path, dimension.fixedLength()), id);
    if (axes.put(path, axis) != null) {
      throw model.refusal(path, "it is defined twice, once its name is normalized");
    }
  }

  private void add(Variable given) throws IOException {
    GroupNode folder = folder(given);
    String path = placed(folder, given).path();
    if (given.rank() > Limits.RANK) {
      throw model.refusal(path, "it has more than 32 axes");
    }
    rules.requireStorable(path, given.type());
    var named = new ArrayList<@Nullable DimensionNode>(given.rank());
    var dimensions = new ArrayList<Dimension>(given.rank());
    for (Dimension dimension : given.dimensions()) {
      DimensionNode axis = axis(path, folder, dimension);
      named.add(axis);
      dimensions.add(axis == null ? dimension : axis.dimension());
    }
    DimensionNode namesake = axes.getOrDefault(path, folder.axis(model.stored(given.name())));
    if (namesake != null && named.indexOf(namesake) != 0) {
      Names.requireRoomForPrefix(model, path, namesake.name);
    }
    var variable = new Variable(path, given.type(), dimensions, given.encoding());
    DatasetNode dataset;
    try {
      TypeEncoder.encode(variable.type());
      dataset = new DatasetNode(folder, Encodings.effective(variable), named, false);
    } catch (UnsupportedFeatureException e) {
      throw model.refusal(path, e);
    }
    dataset.fill = Fill.of(dataset, null);
    Shape shape = dataset.visibleShape();
    Extents.requireHoldable(dataset, shape);
    dataset.shape = shape;
    items.put(model.stored(given.path()), dataset);
    datasets.add(dataset);
  }

  private @Nullable DimensionNode axis(String path, GroupNode folder, Dimension dimension)
      throws IOException {
    if (dimension.isAnonymous()) {
      if (model.netCdf) {
        throw model.refusal(path, "every axis needs a named dimension");
      }
      return null;
    }
    DimensionNode axis = axes.get(model.stored(dimension.path()));
    axis = axis == null ? model.axis(dimension) : axis;
    GroupNode above = folder;
    while (model.netCdf && above != null && !above.equals(axis.folder)) {
      above = above.parent;
    }
    if (above == null) {
      throw model.refusal(path, "its dimension " + dimension + " is in no group above it");
    }
    scales.prepareUse(axis);
    return axis;
  }

  private void add(ObjectNode owner, List<Attribute> given) throws IOException {
    Table<StoredAttribute> table = owner.prepareAttributes();
    var prepared = new ArrayList<StoredAttribute>();
    int count = table.size();
    for (Attribute each : given) {
      String name = model.stored(each.name());
      String what = owner.path().concat(":").concat(name);
      Names.requireAttributeName(model, what, name);
      rules.requireStorable(what, each.type());
      if (model.netCdf && each.shape().rank() > 1) {
        throw model.refusal(what, "an attribute has one axis, not the shape " + each.shape());
      }
      if (table.get(name) == null && ++count > MOST_ATTRIBUTES) {
        throw model.refusal(what, "an object holds at most " + MOST_ATTRIBUTES + " attributes");
      }
      Attribute attribute =
          name.equals(each.name())
              ? each
              : new Attribute(name, each.type(), each.shape(), each.values());
      if (owner instanceof DatasetNode dataset) {
        attribute = Names.fitted(model, what, dataset.node().type(), attribute);
      }
      try {
        prepared.add(StoredAttribute.of(attribute, model.netCdf));
      } catch (UnsupportedFeatureException | RangeException e) {
        throw model.refusal(what, e);
      }
      if (owner instanceof DatasetNode dataset && name.equals(Attribute.FILL_VALUE)) {
        dataset.prepareWrite();
        if (datasets.contains(dataset)) {
          dataset.fill = Fill.of(dataset, attribute);
        } else {
          refills.put(dataset, Fill.of(dataset, attribute));
        }
      }
    }
    prepared.addAll(0, attributes.getOrDefault(owner, List.of()));
    attributes.put(owner, prepared);
  }

  /** Returns the fill that datasets of the file are given. */
  Map<DatasetNode, Fill> refills() {
    return refills;
  }

  /** Returns the new datasets, which {@link #run} leaves without space. */
  Set<DatasetNode> datasets() {
    return datasets;
  }

  @Override
  public void run() throws IOException {
    for (DimensionNode axis : namesakes) {
      scales.release(axis);
    }
    for (DimensionNode axis : axes.values()) {
      axis.folder.add(axis);
    }
    for (ObjectNode item : items.values()) {
      model.link(item);
    }
    for (DimensionNode axis : namesakes) {
      scales.bind(axis);
    }
    for (DimensionNode axis : axes.values()) {
      scales.bind(axis);
    }
    for (DatasetNode dataset : datasets) {
      for (DimensionNode axis : dataset.axes) {
        if (axis != null) {
          axis.add(dataset);
        }
      }
      scales.attach(dataset);
    }
    for (var owned : attributes.entrySet()) {
      ObjectNode owner = owned.getKey();
      for (StoredAttribute attribute : owned.getValue()) {
        owner.attributes().put(attribute.value(owner).name(), attribute);
      }
      model.touch(owner);
    }
  }
}
