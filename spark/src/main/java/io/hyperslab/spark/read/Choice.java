package io.hyperslab.spark.read;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cf.Times;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.spark.files.Options;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Picks the variables of a file that make a table. */
final class Choice {
  private Choice() {}

  /** Returns at least one variable, and all on the same axes. */
  static List<Variable> of(ArrayFile file, Options options) throws IOException {
    Group group = file.group(options.get("group").orElse("/"));
    var named = new ArrayList<Variable>();
    for (String name : options.list("variables")) {
      named.add(file.variable(name.startsWith("/") ? name : group.resolve(name)));
    }
    List<Variable> chosen =
        named.isEmpty()
            ? usual(file, group)
            : withoutCoordinates(named.stream().distinct().toList(), false);
    if (byAxes(file, chosen).size() > 1) {
      var all = new ArrayList<>(chosen);
      file.variables(group).stream().filter(each -> !all.contains(each)).forEach(all::add);
      var lines = new StringBuilder();
      byAxes(file, all)
          .forEach((axes, names) -> lines.append("\n  " + axes + ": " + String.join(",", names)));
      throw new IllegalArgumentException(
          "%s: the variables %s do not lie on the same dimensions. Give the option 'variables' some of one line:%s"
              .formatted(file.path(), chosen.stream().map(Variable::name).toList(), lines));
    }
    return chosen;
  }

  /** Leaves out what describes the data: coordinates, their bounds, and scalars. */
  private static List<Variable> usual(ArrayFile file, Group group) throws IOException {
    List<Variable> all = file.variables(group);
    if (all.isEmpty()) {
      throw new IllegalArgumentException(
          "%s has no variable in the group '%s'; give the option 'group' or 'variables'. There are: %s"
              .formatted(
                  file.path(), group.path(), file.links(group).stream().map(Link::path).toList()));
    }
    var data = new ArrayList<>(all);
    for (Variable each : all) {
      if (isCoordinate(each)) {
        Times.bounds(file, each).ifPresent(data::remove);
      }
    }
    List<Variable> arrays = data.stream().filter(each -> !axes(each).isEmpty()).toList();
    return withoutCoordinates(arrays.isEmpty() ? data : arrays, true);
  }

  /** The table has the coordinates of its dimensions anyway; {@code all} drops the others too. */
  private static List<Variable> withoutCoordinates(List<Variable> variables, boolean all) {
    List<Variable> data = variables.stream().filter(each -> !isCoordinate(each)).toList();
    if (data.isEmpty()) {
      return variables;
    }
    List<Dimension> axes = axes(data.getFirst());
    return variables.stream()
        .filter(each -> !isCoordinate(each) || (!all && !axes.containsAll(axes(each))))
        .toList();
  }

  static boolean isCoordinate(Variable variable) {
    List<Dimension> axes = axes(variable);
    return axes.size() == 1
        && axes.getFirst().path().equals(variable.path())
        && (variable.type().primitive().isPresent()
            || variable.type() instanceof ValueType.FixedString
            || variable.type() instanceof ValueType.VariableString);
  }

  static boolean isCharacters(Variable variable) {
    return variable.type().primitive().orElse(null) == Primitive.CHAR;
  }

  /** Returns the dimensions, without the one along which characters make strings. */
  static List<Dimension> axes(Variable variable) {
    int rank = variable.rank();
    return variable.dimensions().subList(0, isCharacters(variable) ? Math.max(0, rank - 1) : rank);
  }

  private static Map<String, List<String>> byAxes(ArrayFile file, List<Variable> variables)
      throws IOException {
    var groups = new LinkedHashMap<String, List<String>>();
    for (Variable variable : variables) {
      var axes = new ArrayList<String>();
      for (Dimension axis : axes(variable)) {
        String name = axis.isAnonymous() ? "" : axis.path().substring(1) + "=";
        axes.add(name + file.shape(variable).length(axes.size()));
      }
      groups
          .computeIfAbsent("(" + String.join(", ", axes) + ")", _ -> new ArrayList<>())
          .add(variable.parent().equals(Group.ROOT) ? variable.name() : variable.path());
    }
    return groups;
  }
}
