package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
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
  private final Model model;
  private final Scales scales;
  private final NetCdfRules rules;
  private final Schema schema;
  private @Nullable TypeAddition types;
  private @Nullable Set<String> definedPaths;

  /** What each new alias leads to. */
  private final Map<String, Table.Content> aliases = new HashMap<>();

  private final Map<String, ObjectNode> items = new LinkedHashMap<>();
  private final Map<String, DimensionNode> axes = new LinkedHashMap<>();

  /** The file's dimensions whose names something new shares. */
  private final List<DimensionNode> namesakes = new ArrayList<>();

  private final Set<DatasetNode> datasets = new LinkedHashSet<>();
  private final AttributeAddition attributes;

  SchemaAddition(Model model, Scales scales, Schema schema) throws IOException {
    this.model = model;
    this.scales = scales;
    this.schema = schema;
    rules = new NetCdfRules(model);
    attributes = new AttributeAddition(model, rules, schema, this);
    for (Group given : schema.groups()) {
      if (!(find(given.path()) instanceof GroupNode)) {
        var group = new Group(model.stored(given.path()));
        rules.requireGroups(group.path());
        GroupNode folder = folder(group);
        StoredForm form = schema.storedForm(given.path()).orElse(null);
        items.put(group.path(), new GroupNode(model, folder, (Group) placed(folder, group), form));
      }
    }
    if (!schema.types().isEmpty()) {
      addTypes();
    }
    int firstId = schema.dimensions().isEmpty() ? 0 : scales.prepareNew();
    for (Dimension dimension : schema.dimensions()) {
      add(dimension, firstId + axes.size());
    }
    for (Variable variable : schema.variables()) {
      add(variable);
    }
    for (Alias alias : schema.aliases()) {
      add(alias);
    }
    for (var owned : schema.attributes().entrySet()) {
      attributes.add(requireNonNull(find(owned.getKey())), owned.getKey(), owned.getValue());
    }
    for (DatasetNode dataset : datasets) {
      Values fill = dataset.fill.value();
      if (fill != null) {
        dataset.fillTargets = attributes.targets(dataset.path(), dataset.type, fill, 1);
      }
      List<Attribute> stated = Encodings.attributes(dataset.node().encoding());
      if (!stated.isEmpty()) {
        attributes.add(dataset, dataset.path(), stated);
      }
    }
  }

  /** Looks up an object of the schema, or else of the file. */
  @Nullable ObjectNode find(String path) throws IOException {
    ObjectNode added = items.get(model.stored(path));
    added = added == null && aliases.get(path) instanceof ObjectNode target ? target : added;
    return added == null ? model.find(path) : added;
  }

  /** Tells whether anything new has a path. */
  boolean defines(String path) {
    if (definedPaths == null) {
      definedPaths = new HashSet<>();
      for (String name : schema.paths()) {
        definedPaths.add(model.stored(name));
      }
      for (Dimension dimension : schema.dimensions()) {
        definedPaths.add(model.stored(dimension.path()));
      }
    }
    return definedPaths.contains(path) || items.containsKey(path);
  }

  /** Adds a type that the schema does not name. */
  void claim(TypeNode type) {
    items.put(type.path(), type);
  }

  private TypeAddition types() {
    types = types == null ? new TypeAddition(model, rules, this) : types;
    return types;
  }

  private void addTypes() throws IOException {
    var defined = new ArrayList<TypeNode>();
    for (var type : schema.types().entrySet()) {
      var place = new Group(model.stored(type.getKey()));
      GroupNode folder = folder(place);
      StoredForm form = schema.storedForm(type.getKey()).orElse(null);
      defined.add(types().define(folder, placed(folder, place).path(), type.getValue(), form));
      items.put(place.path(), defined.getLast());
    }
    for (TypeNode type : defined) {
      types().order(type);
    }
  }

  /** Returns how a variable or attribute stores a type that the format can hold. */
  ElementType stored(GroupNode folder, String user, ValueType type, @Nullable StoredForm form)
      throws IOException {
    boolean isNamed =
        (model.netCdf && NetCdfRules.isUserDefined(type))
            || (form != null && form.namedType().isPresent());
    return isNamed ? types().shared(folder, user, type, form) : ElementType.of(model, type, form);
  }

  private void add(Alias alias) throws IOException {
    rules.requireLinks(alias.path());
    folder(new Group(alias.path()));
    if (alias.kind() != Alias.Kind.HARD) {
      aliases.put(alias.path(), KeptLink.of(model, alias));
      return;
    }
    ObjectNode target = find(alias.target());
    if (target == null) {
      throw ReferenceTargets.missing(alias.path(), alias.target());
    }
    target.prepare();
    aliases.put(alias.path(), target);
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
    Names.requireApart(model, path, items.containsKey(path));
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
    ValueType type = rules.storable(path, given.type());
    StoredForm form = schema.storedForm(given.path()).orElse(null);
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
      ElementType stored = stored(folder, variable.name(), type, form);
      if (stored.points() && Pointers.toRegions(stored.parsed())) {
        throw new UnsupportedFeatureException("region references cannot be written");
      }
      Variable settled = Encodings.effective(variable, stored.sizeBytes);
      if (form == null) {
        dataset = new DatasetNode(folder, settled, stored, null, named, false);
      } else {
        settled = Dataspaces.withWholeChunks(settled, variable, form, stored.sizeBytes);
        dataset = new DatasetNode(folder, settled, stored, form, named, false);
        Dataspaces.requireCompactable(dataset);
      }
    } catch (UnsupportedFeatureException e) {
      throw model.refusal(path, e);
    }
    dataset.fill =
        form != null && form.statesFill() ? Fill.stated(dataset, form) : Fill.of(dataset, null);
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

  /** Adds the new names to their groups, in the order of definition. */
  private void link() throws IOException {
    if (types != null) {
      types.ordered().forEach(model::link);
    }
    for (String path : schema.paths()) {
      ObjectNode item = items.get(model.stored(path));
      Table.Content alias = aliases.get(path);
      if (item != null) {
        model.link(item);
      } else if (alias != null) {
        var place = new Group(path);
        ((GroupNode) requireNonNull(find(place.parent().path()))).alias(place.name(), alias);
      }
    }
  }

  /** Returns the fill that datasets of the file are given. */
  Map<DatasetNode, Fill> refills() {
    return attributes.refills();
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
    link();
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
      dataset.type.use();
    }
    attributes.run();
  }
}
