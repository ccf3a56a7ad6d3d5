package io.hyperslab.internal.copy;

import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Makes a schema from another, in the same order. What a subclass does not change stays. */
class Restatement {
  final Schema given;

  Restatement(Schema given) {
    this.given = given;
  }

  /** Tells whether a group, variable, type or alias stays. Nothing stays without its group. */
  boolean keeps(String path) {
    return true;
  }

  Optional<Dimension> dimension(Dimension dimension) {
    return Optional.of(dimension);
  }

  Variable variable(Variable variable) throws IOException {
    return variable;
  }

  StoredForm form(Variable restated, StoredForm form) throws IOException {
    return form;
  }

  Optional<Attribute> attribute(String owner, Attribute attribute) {
    return Optional.of(attribute);
  }

  final Schema build() throws IOException {
    var schema = Schema.builder();
    var variables = new HashMap<String, Variable>();
    given.variables().forEach(variable -> variables.put(variable.path(), variable));
    var aliases = new HashMap<String, Alias>();
    given.aliases().forEach(alias -> aliases.put(alias.path(), alias));
    describe(Group.ROOT.path(), schema);
    for (String path : given.paths().stream().filter(this::keeps).toList()) {
      Variable variable = variables.get(path);
      ValueType type = given.types().get(path);
      Alias alias = aliases.get(path);
      if (alias != null) {
        schema.add(alias);
        continue;
      }
      if (variable != null) {
        variable = schema.add(variable(variable));
      } else if (type != null) {
        schema.type(path, type);
      } else {
        schema.group(path);
      }
      describe(path, schema);
      if (variable != null && given.storedForm(path).isPresent()) {
        schema.storedForm(path, form(variable, given.storedForm(path).get()));
      }
    }
    given.dimensions().forEach(dimension -> dimension(dimension).ifPresent(schema::add));
    if (given.isClassicModel()) {
      schema.classicModel();
    }
    return schema.userBlock(given.userBlock()).build();
  }

  private void describe(String owner, Schema.Builder schema) {
    given.storedForm(owner).ifPresent(form -> schema.storedForm(owner, form));
    for (Attribute each : given.attributes().getOrDefault(owner, List.of())) {
      attribute(owner, each)
          .ifPresent(kept -> put(schema, owner, kept, given.storedForm(owner, each.name())));
    }
  }

  /** Sets an attribute of anything that has been defined. */
  static void put(
      Schema.Builder schema, String owner, Attribute attribute, Optional<StoredForm> form) {
    if (form.isPresent()) {
      schema.attribute(owner, attribute, form.get());
    } else {
      // A builder goes by an owner's path, and would take a group for one to define.
      schema.attribute(owner.length() == 1 ? Group.ROOT : standIn(owner), attribute);
    }
  }

  private static Variable standIn(String path) {
    return new Variable(path, ValueType.of(Primitive.INT8), List.of(), Encoding.defaults());
  }
}
