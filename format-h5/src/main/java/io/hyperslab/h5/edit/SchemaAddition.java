package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.RangeException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.TypeEncoder;
import io.hyperslab.h5.filter.Pipeline;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A schema on its way into a file. Building one checks everything and changes nothing, so a refusal
 * leaves the file as it was. It is local, and gives the same result on every rank.
 */
final class SchemaAddition {
  /** Creation order has 16 bits, and bookkeeping needs a few. */
  private static final int MOST_ATTRIBUTES = 65_000;

  private final Model model;
  private final Scales scales;
  private final Map<String, ObjectNode> items = new LinkedHashMap<>();
  private final Map<String, DimensionNode> axes = new LinkedHashMap<>();
  private final Map<ObjectNode, List<StoredAttribute>> attributes = new LinkedHashMap<>();
  private final Map<DatasetNode, Fill> refills = new LinkedHashMap<>();

  SchemaAddition(Model model, Schema given) throws IOException {
    this.model = model;
    scales = new Scales(model);
    Schema schema = model.netCdf ? Names.normalized(given) : given;
    for (Group group : schema.groups()) {
      if (model.find(group.path()) == null) {
        requireApart(group.path(), model.findAxis(group.path()) != null);
        items.put(
            group.path(),
            new GroupNode(
                parent(group.parent(), group.path(), group.name()),
                group.name(),
                new HeaderWriter()));
      }
    }
    for (Dimension dimension : schema.dimensions()) {
      String path = dimension.path();
      requireApart(path, find(path) instanceof GroupNode);
      model.requireChangeable(find(path));
      if (find(path) instanceof DatasetNode) {
        Names.requireRoomForPrefix(model, path, dimension.name());
      }
      GroupNode folder = parent(dimension.parent(), path, dimension.name());
      axes.put(path, new DimensionNode(folder, dimension, model.nextAxisId() + axes.size()));
    }
    for (Variable variable : schema.variables()) {
      items.put(variable.path(), dataset(variable));
    }
    for (var owned : given.attributes().entrySet()) {
      prepare(requireNonNull(find(owned.getKey())), owned.getValue());
    }
  }

  private @Nullable ObjectNode find(String path) {
    ObjectNode added = items.get(model.netCdf ? Names.normalized(path) : path);
    return added == null ? model.find(path) : added;
  }

  private GroupNode parent(Group group, String path, String name)
      throws UnsupportedFeatureException {
    Names.requireLinkName(model, path, name);
    var folder = (GroupNode) requireNonNull(find(group.path()));
    model.requireChangeable(folder);
    return folder;
  }

  private void requireApart(String path, boolean clashes) throws UnsupportedFeatureException {
    if (clashes && model.netCdf) {
      throw model.refusal(path, "a group and a dimension cannot share a name");
    }
  }

  private DatasetNode dataset(Variable variable) throws IOException {
    String path = variable.path();
    GroupNode folder = parent(variable.parent(), path, variable.name());
    scales.requireChangeable(model.findAxis(path));
    if (variable.rank() > Limits.RANK) {
      throw model.refusal(path, "it has more than 32 axes");
    }
    requireStorable(path, variable.type());
    if ((axes.containsKey(path) || model.findAxis(path) != null)
        && (variable.rank() == 0 || !variable.dimensions().getFirst().path().equals(path))) {
      Names.requireRoomForPrefix(model, path, variable.name());
    }
    var named = new ArrayList<@Nullable DimensionNode>(variable.rank());
    for (Dimension dimension : variable.dimensions()) {
      named.add(axis(variable, dimension));
    }
    DatasetNode dataset;
    try {
      TypeEncoder.encode(variable.type());
      Variable stored = Encodings.effective(variable);
      Pipeline pipeline =
          Encodings.pipeline(stored.encoding(), (int) TypeEncoder.sizeBytes(stored.type()));
      dataset = new DatasetNode(folder, stored, named, pipeline, new HeaderWriter());
    } catch (UnsupportedFeatureException e) {
      throw refusal(path, e);
    }
    dataset.fill = Fill.of(variable, null, model.netCdf);
    dataset.shape = Extents.shapeWith(model, dataset, dataset.shape, Map.of());
    Extents.requireHoldable(model, dataset, dataset.shape);
    return dataset;
  }

  private @Nullable DimensionNode axis(Variable variable, Dimension dimension) throws IOException {
    if (dimension.isAnonymous()) {
      if (model.netCdf) {
        throw model.refusal(variable.path(), "every axis needs a named dimension");
      }
      return null;
    }
    String scope = dimension.parent().path();
    if (model.netCdf && scope.length() > 1 && !variable.path().startsWith(scope + "/")) {
      throw model.refusal(
          variable.path(), "its dimension " + dimension + " is in no group above it");
    }
    DimensionNode axis =
        axes.containsKey(dimension.path()) ? axes.get(dimension.path()) : model.axis(dimension);
    model.requireChangeable(axis.scale);
    return axis;
  }

  private void requireStorable(String what, ValueType type) throws UnsupportedFeatureException {
    boolean isBasic =
        (type instanceof ValueType.Atomic(Primitive stored) && stored != Primitive.FLOAT16)
            || type instanceof ValueType.VariableString
            || type instanceof ValueType.FixedString;
    if (model.netCdf && !isBasic) {
      throw model.refusal(
          what, "only netCDF's numbers, characters and strings are written, not " + type);
    }
  }

  private void prepare(ObjectNode owner, List<Attribute> given) throws IOException {
    model.requireChangeable(owner);
    var prepared = new ArrayList<StoredAttribute>();
    long created = owner.attributes.created();
    for (Attribute each : given) {
      String name = model.netCdf ? Names.normalized(each.name()) : each.name();
      String what = owner.path() + ":" + name;
      Names.requireAttributeName(model, what, name);
      requireStorable(what, each.type());
      if (model.netCdf && each.shape().rank() > 1) {
        throw model.refusal(what, "an attribute has one axis, not the shape " + each.shape());
      }
      if (owner.attributes.get(name) == null && ++created > MOST_ATTRIBUTES) {
        throw model.refusal(what, "an object holds at most " + MOST_ATTRIBUTES + " attributes");
      }
      var attribute = new Attribute(name, each.type(), each.shape(), each.values());
      if (owner instanceof DatasetNode dataset) {
        attribute = Names.fitted(model, what, dataset.node().type(), attribute);
      }
      try {
        prepared.add(StoredAttribute.of(attribute, model.netCdf));
      } catch (UnsupportedFeatureException | RangeException e) {
        throw refusal(what, e);
      }
      if (owner instanceof DatasetNode dataset && name.equals(Attribute.FILL_VALUE)) {
        Fill fill = Fill.of(dataset.node(), attribute, model.netCdf);
        if (items.containsKey(dataset.path())) {
          dataset.fill = fill;
        } else {
          refills.put(dataset, fill);
        }
      }
    }
    attributes.put(owner, prepared);
  }

  private UnsupportedFeatureException refusal(String what, IOException cause) {
    String message = model.refusal(what, String.valueOf(cause.getMessage())).getMessage();
    return new UnsupportedFeatureException(String.valueOf(message), cause);
  }

  /** Returns the fill that datasets of the file are given. */
  Map<DatasetNode, Fill> refills() {
    return refills;
  }

  /** Changes the model, and returns the new datasets, which have no space yet. */
  List<DatasetNode> apply() throws UnsupportedFeatureException {
    var unbound = new LinkedHashSet<>(axes.values());
    axes.values().forEach(model::register);
    var datasets = new ArrayList<DatasetNode>();
    for (ObjectNode item : items.values()) {
      DimensionNode namesake = model.findAxis(item.path());
      if (namesake != null && item instanceof DatasetNode && unbound.add(namesake)) {
        scales.release(namesake);
      }
      model.register(item);
      model.link(item);
      if (item instanceof DatasetNode dataset) {
        dataset.axes.stream().filter(Objects::nonNull).forEach(axis -> axis.users.add(dataset));
        datasets.add(dataset);
      }
    }
    for (DimensionNode axis : unbound) {
      scales.bind(axis);
    }
    datasets.forEach(scales::attach);
    attributes.forEach((owner, list) -> {
      list.forEach(stored -> owner.attributes.put(requireNonNull(stored.value).name(), stored));
      model.touch(owner);
    });
    return datasets;
  }
}
