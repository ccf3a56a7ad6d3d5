package io.hyperslab.array;

import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.cf.CfNames;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compares the units of a file's variables with those in the first of the files to join. */
final class JoinUnits {
  private final Catalog first;

  /** For the bounds of a coordinate, that coordinate, whose units they have unless they say. */
  private final Map<String, String> owners = new HashMap<>();

  JoinUnits(Catalog first, Collection<Variable> variables) throws IOException {
    this.first = first;
    for (Variable variable : variables) {
      for (String key : CfNames.BOUNDS) {
        String name = own(first, variable.path(), key);
        if (name != null) {
          CfNames.search(first::find, variable.parent(), name)
              .ifPresent(bounds -> owners.put(bounds.path(), variable.path()));
        }
      }
    }
  }

  /**
   * Returns what brings a variable's values into the first file's units, or null if they are so.
   *
   * @throws IllegalArgumentException if nothing does
   */
  @Nullable DoubleUnaryOperator conversion(Catalog file, Variable variable) throws IOException {
    String path = variable.path();
    String units = text(file, path, "units");
    String wanted = text(first, path, "units");
    if (units == null || wanted == null || !TimeUnits.isTime(units) || !TimeUnits.isTime(wanted)) {
      if (Objects.equals(units, wanted)) {
        return null;
      }
      throw new IllegalArgumentException(
          "its variable '%s' has %s, where the first has %s"
              .formatted(path, describe(units), describe(wanted)));
    }
    String calendar = Objects.requireNonNullElse(text(file, path, "calendar"), "standard");
    String wantedCalendar = Objects.requireNonNullElse(text(first, path, "calendar"), "standard");
    if (units.equals(wanted) && calendar.equals(wantedCalendar)) {
      return null;
    }
    CfCalendar from = CfCalendar.parse(calendar);
    CfCalendar to = CfCalendar.parse(wantedCalendar);
    if (from != to && !(from.isReal() && to.isReal())) {
      throw new IllegalArgumentException(
          "its variable '%s' has the calendar %s, where the first has %s"
              .formatted(path, from, to));
    }
    if (from == to && units.equals(wanted)) {
      return null;
    }
    TimeUnits source = TimeUnits.parse(units, from);
    TimeUnits target = TimeUnits.parse(wanted, to);
    return source.equals(target)
        ? null
        : value -> Double.isFinite(value) ? target.value(source.date(value)) : value;
  }

  /** Tells whether a variable of the first file holds times. */
  boolean isTime(Variable variable) throws IOException {
    String units = text(first, variable.path(), "units");
    return units != null && TimeUnits.isTime(units);
  }

  private static String describe(@Nullable String units) {
    return units == null ? "no units" : "the units '" + units + "'";
  }

  private @Nullable String text(Catalog file, String path, String name) throws IOException {
    String text = own(file, path, name);
    String owner = owners.get(path);
    return text == null && owner != null ? own(file, owner, name) : text;
  }

  private static @Nullable String own(Catalog file, String path, String name) throws IOException {
    Node node = file.find(path).orElse(null);
    return node == null
        ? null
        : file.attribute(node, name).map(each -> JoinFit.meaning(each).toString()).orElse(null);
  }
}
