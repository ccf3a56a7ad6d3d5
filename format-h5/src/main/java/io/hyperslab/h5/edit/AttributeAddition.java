package io.hyperslab.h5.edit;

import io.hyperslab.RangeException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.encode.Table;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes of a {@link SchemaAddition}. Only {@link #run} changes the file. */
final class AttributeAddition {
  /** Creation order has 16 bits, and bookkeeping needs a few. */
  private static final int MOST_ATTRIBUTES = 65_000;

  private final Model model;
  private final NetCdfRules rules;
  private final Schema schema;
  private final SchemaAddition addition;
  private final Map<ObjectNode, List<StoredAttribute>> attributes = new LinkedHashMap<>();
  private final Map<DatasetNode, Fill> refills = new LinkedHashMap<>();

  AttributeAddition(Model model, NetCdfRules rules, Schema schema, SchemaAddition addition) {
    this.model = model;
    this.rules = rules;
    this.schema = schema;
    this.addition = addition;
  }

  /** Checks the attributes that the schema has under a path. */
  void add(ObjectNode owner, String path, List<Attribute> given) throws IOException {
    Table<StoredAttribute> table = owner.prepareAttributes();
    var prepared = new ArrayList<StoredAttribute>();
    int count = table.size();
    for (Attribute each : given) {
      String name = model.stored(each.name());
      String what = owner.path().concat(":").concat(name);
      StoredForm form = schema.storedForm(path, each.name()).orElse(null);
      boolean isLabel =
          model.netCdf
              && NetCdfNames.RESERVED.contains(name)
              && NetCdfRules.isHarmlessLabel(owner, each);
      Names.requireAttributeName(model, what, name, isLabel || (!model.netCdf && form != null));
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
      if (isLabel && name.equals(NetCdfNames.CLASS)) {
        attribute =
            Attribute.of(name, attribute.text()); // The HDF5 library reads it as a C string.
      }
      boolean isAsGiven = attribute.type().equals(each.type()) && !isLabel;
      prepared.add(stored(owner, what, attribute, isAsGiven ? form : null));
      if (owner instanceof DatasetNode dataset && name.equals(Attribute.FILL_VALUE)) {
        dataset.prepareData();
        StoredForm own = dataset.form();
        if (addition.datasets().contains(dataset)) {
          dataset.fill =
              own != null && own.statesFill() ? dataset.fill : Fill.of(dataset, attribute);
        } else {
          refills.put(dataset, Fill.of(dataset, attribute));
        }
      }
    }
    prepared.addAll(0, attributes.getOrDefault(owner, List.of()));
    attributes.put(owner, prepared);
  }

  private StoredAttribute stored(
      ObjectNode owner, String what, Attribute attribute, @Nullable StoredForm form)
      throws IOException {
    ValueType type = rules.storable(what, attribute.type());
    try {
      if (AttributeForms.isText(attribute)) {
        return AttributeForms.text(model, attribute, form);
      }
      GroupNode folder = owner instanceof GroupNode group ? group : owner.folder();
      ElementType stored = addition.stored(folder, attribute.name(), type, form);
      Map<String, ObjectNode> targets =
          targets(what, stored, attribute.values(), attribute.shape().elementCount());
      return AttributeForms.of(model, attribute, stored, form, targets);
    } catch (UnsupportedFeatureException | RangeException e) {
      throw model.refusal(what, e);
    }
  }

  /** Returns the objects that values refer to, under their paths. */
  Map<String, ObjectNode> targets(String what, ElementType type, Values values, long count)
      throws IOException {
    if (!type.points() || !Pointers.toObjects(type.parsed())) {
      return Map.of();
    }
    var targets = new HashMap<String, ObjectNode>();
    for (String path : ReferenceTargets.paths(type, values, count)) {
      ObjectNode target = addition.find(Group.ROOT.resolve(path));
      if (target == null) {
        throw ReferenceTargets.missing(what, path);
      }
      targets.put(path, target);
    }
    return targets;
  }

  /** Returns the fill that datasets of the file are given. */
  Map<DatasetNode, Fill> refills() {
    return refills;
  }

  void run() throws IOException {
    for (var owned : attributes.entrySet()) {
      ObjectNode owner = owned.getKey();
      for (StoredAttribute attribute : owned.getValue()) {
        owner.attributes().put(attribute.value(owner).name(), attribute);
        attribute.use();
      }
      model.touch(owner);
    }
  }
}
