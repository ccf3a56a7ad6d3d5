package io.hyperslab.cf;

import io.hyperslab.array.Contents;
import io.hyperslab.internal.cf.CfNames;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** How CF's attributes and names tie variables together. */
final class CfTies {
  private CfTies() {}

  /** Returns an attribute's text; empty if it has none, or is not there. */
  static String text(Contents file, Variable variable, String name) throws IOException {
    return file.attribute(variable, name).flatMap(CfNames::text).orElse("");
  }

  static boolean isPacked(Contents file, Variable variable) throws IOException {
    return file.attribute(variable, "scale_factor").isPresent()
        || file.attribute(variable, "add_offset").isPresent();
  }

  /** Tells whether an attribute is still true of some of a coordinate's decoded values. */
  static boolean describes(Attribute attribute) {
    return !attribute
        .name()
        .matches(
            "_.*|scale_factor|add_offset|missing_value|valid_(min|max|range)|actual_range|bounds|climatology");
  }

  static boolean isLongitude(Contents file, Variable variable) throws IOException {
    String units = text(file, variable, "units");
    return units.matches("(?i)deg(ree)?s?[_ ]?e(ast)?")
        || (units.matches("(?i)(deg(ree)?s?)?")
            && (text(file, variable, "standard_name").matches("(grid_)?longitude")
                || variable.name().matches("(?i)lon|longitude")));
  }

  static Optional<Variable> bounds(Contents file, Variable coordinate) throws IOException {
    for (String attribute : CfNames.BOUNDS) {
      String name = text(file, coordinate, attribute);
      Optional<Variable> found =
          name.isEmpty() ? Optional.empty() : CfNames.search(file::find, coordinate.parent(), name);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Returns the coordinate, in the same group, whose bounds a variable holds. */
  static Optional<Variable> bounded(Contents file, Variable bounds) throws IOException {
    // Cells in time have two ends. The test spares most variables a search of their group.
    if (bounds.rank() == 0
        || bounds.dimensions().getLast().isAnonymous()
        || file.shape(bounds).length(bounds.rank() - 1) != 2) {
      return Optional.empty();
    }
    for (Variable other : file.variables(bounds.parent())) {
      if (other.rank() == bounds.rank() - 1
          && bounds(file, other).filter(found -> found.path().equals(bounds.path())).isPresent()) {
        return Optional.of(other);
      }
    }
    return Optional.empty();
  }

  /** Returns a dimension's namesake, seen from a group, that lies along it. */
  static Variable coordinate(Contents file, Group from, Dimension dimension) throws IOException {
    Variable found = CfNames.search(file::find, from, dimension.name()).orElse(null);
    if (found != null && isAlong(found, dimension)) {
      return found;
    }
    List<String> others =
        file.variables(from).stream()
            .filter(each -> isAlong(each, dimension))
            .map(Variable::name)
            .toList();
    throw new IllegalArgumentException(
        "%s: dimension '%s' has no coordinate variable, so select by index%s"
            .formatted(
                file.path(),
                dimension.path().substring(1),
                others.isEmpty()
                    ? ""
                    : ", or by a variable along it" + NearestNames.hint(dimension.name(), others)));
  }

  private static boolean isAlong(Variable variable, Dimension dimension) {
    return variable.rank() == 1 && variable.dimensions().getFirst().path().equals(dimension.path());
  }
}
