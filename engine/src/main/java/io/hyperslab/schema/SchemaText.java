package io.hyperslab.schema;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Primitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Spells definitions as CDL. A type that CDL would have to declare is described in place. */
final class SchemaText {
  private final Schema schema;
  private final StringBuilder out = new StringBuilder();
  private final Map<Group, List<Dimension>> dimensions;
  private final Map<Group, List<Variable>> variables;
  private final Map<Group, List<Group>> groups;

  /** The attributes not yet printed; in the end, those of a file's own variables. */
  private final Map<String, List<Attribute>> attributes;

  private SchemaText(Schema schema) {
    this.schema = schema;
    dimensions = schema.dimensions().stream().collect(Collectors.groupingBy(Dimension::parent));
    variables = schema.variables().stream().collect(Collectors.groupingBy(Variable::parent));
    groups = schema.groups().stream().collect(Collectors.groupingBy(Group::parent));
    attributes = new HashMap<>(schema.attributes());
  }

  static String of(Schema schema) {
    var text = new SchemaText(schema);
    text.out.append("netcdf schema {\n");
    text.group(Group.ROOT, "");
    for (String path : schema.attributes().keySet()) {
      text.attributes(path, CdlText.path(path), "");
    }
    return text.out.append('}').toString();
  }

  /** Returns {@code name = values}. */
  static String of(Attribute attribute) {
    return CdlText.name(attribute.name()) + " = " + values(attribute.values());
  }

  private void group(Group group, String indent) {
    out.append(dimensions.containsKey(group) ? indent + "dimensions:\n" : "");
    for (Dimension axis : dimensions.getOrDefault(group, List.of())) {
      out.append(indent + "\t" + CdlText.name(axis.name()) + " = " + length(axis) + " ;\n");
    }
    out.append(variables.containsKey(group) ? indent + "variables:\n" : "");
    for (Variable variable : variables.getOrDefault(group, List.of())) {
      var axes = new StringJoiner(", ", "(", ")").setEmptyValue("");
      variable.dimensions().forEach(axis -> axes.add(reference(axis, group)));
      String name = CdlText.name(variable.name());
      out.append(indent + "\t" + type(variable.type()) + " " + name + axes + " ;\n");
      attributes(variable.path(), CdlText.owner(CdlText.name(variable.name())), indent);
    }
    if (!schema.attributes(group).isEmpty()) {
      String kind = group.equals(Group.ROOT) ? "global" : "group";
      out.append("\n" + indent + "// " + kind + " attributes:\n");
      attributes(group.path(), "", indent);
    }
    for (Group child : groups.getOrDefault(group, List.of())) {
      String name = CdlText.name(child.name());
      out.append("\n" + indent + "group: " + name + " {\n");
      group(child, indent + "  ");
      out.append(indent + "  } // group " + name + "\n");
    }
  }

  private void attributes(String path, String owner, String indent) {
    for (Attribute attribute : attributes.getOrDefault(path, List.of())) {
      String type =
          attribute.type() instanceof ValueType.Atomic ? "" : type(attribute.type()) + " ";
      out.append(indent + "\t\t" + type + owner + ":" + of(attribute) + " ;\n");
    }
    attributes.remove(path);
  }

  private static String reference(Dimension axis, Group from) {
    if (axis.isAnonymous()) {
      return length(axis);
    }
    return axis.parent().equals(from) ? CdlText.name(axis.name()) : CdlText.path(axis.path());
  }

  private static String length(Dimension axis) {
    return axis.isUnlimited() ? "UNLIMITED" : Long.toString(axis.fixedLength().getAsLong());
  }

  private static String type(ValueType type) {
    return switch (type) {
      case ValueType.Atomic(Primitive stored) -> CdlNumbers.typeName(stored);
      case ValueType.FixedString _, ValueType.VariableString _ -> "string";
      default -> CdlText.quoted(type.toString());
    };
  }

  private static String values(Values values) {
    var items = new ArrayList<String>();
    switch (values) {
      case Numbers text when text.primitive() == Primitive.CHAR ->
          items.add(CdlText.quoted(text.bits().toArray(JAVA_BYTE), ""));
      case Numbers numbers -> {
        for (int i = 0; i < numbers.count(); i++) {
          items.add(
              CdlNumbers.typed(numbers.primitive(), numbers.getLong(i), numbers.getDouble(i)));
        }
      }
      case Values.Texts(List<String> strings) ->
          strings.forEach(text -> items.add(CdlText.quoted(text)));
      case Values.Sequences(List<Values> lists) ->
          lists.forEach(list -> items.add("{" + values(list) + "}"));
      case Values.Records records ->
          records
              .columns()
              .forEach(
                  (name, column) -> items.add(CdlText.name(name) + " {" + values(column) + "}"));
    }
    return items.isEmpty() ? "\"\"" : String.join(", ", items);
  }
}
