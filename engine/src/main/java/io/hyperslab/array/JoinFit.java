package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.cf.CfNames;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a file must share with the first to be joined to it. Any thread may call. */
final class JoinFit {
  /** The attributes that can make a stored number stand for none. */
  static final List<String> MARKERS =
      List.of(Attribute.FILL_VALUE, "missing_value", "valid_range", "valid_min", "valid_max");

  /** The attributes that {@code readDecoded} applies. */
  static final List<String> CODING =
      List.of(
          Attribute.FILL_VALUE,
          "missing_value",
          "valid_range",
          "valid_min",
          "valid_max",
          "scale_factor",
          "add_offset",
          "_Unsigned");

  private static final List<String> FLAGS = List.of("flag_values", "flag_masks", "flag_meanings");

  /** Another grid shows in its first rows, and a whole one may be larger than a file's data. */
  private static final int AUXILIARY_ELEMENTS = 1 << 16;

  private final String firstName;
  private final boolean isRemote;
  private final Catalog first;
  private final Dimension along;
  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private final Map<String, Values> coordinates = new LinkedHashMap<>();
  private final JoinUnits units;

  JoinFit(ArrayFile file, Dimension along) throws IOException {
    this.along = along;
    firstName = file.path().toString();
    isRemote = file.session.disk().source().isRemote();
    first = file.session.container();
    Set<String> auxiliary = auxiliaryNames(file);
    for (Variable variable : file.variables()) {
      variables.put(variable.path(), variable);
      List<Dimension> axes = variable.dimensions();
      if (axes.indexOf(along) != axes.lastIndexOf(along)) {
        throw new HyperslabException(
            "%s cannot be joined along '%s': its variable '%s' has that dimension twice"
                .formatted(firstName, along.name(), variable.path()));
      }
      if (!isJoined(variable)
          && !axes.isEmpty()
          && (isOwnCoordinate(variable) || auxiliary.contains(variable.name()))) {
        coordinates.put(variable.path(), compared(file, variable));
      }
    }
    units = new JoinUnits(first, variables.values());
  }

  /** Returns the names, without their groups, that any {@code coordinates} attribute lists. */
  private static Set<String> auxiliaryNames(ArrayFile file) throws IOException {
    var names = new HashSet<String>();
    for (Variable variable : file.variables()) {
      Attribute list = file.attribute(variable, "coordinates").orElse(null);
      if (list != null && meaning(list) instanceof String text) {
        for (String path : text.split("\\s+", -1)) {
          names.add(path.substring(path.lastIndexOf('/') + 1));
        }
      }
    }
    return names;
  }

  private static boolean isOwnCoordinate(Variable variable) {
    return variable.dimensions().getFirst().path().equals(variable.path());
  }

  private static Values compared(ArrayFile file, Variable coordinate) throws IOException {
    Shape shape = file.shape(coordinate);
    Region region =
        isOwnCoordinate(coordinate) || shape.elementCount() <= AUXILIARY_ELEMENTS
            ? shape.whole()
            : Boxes.stretch(shape, AUXILIARY_ELEMENTS).whole();
    return file.readValues(coordinate, region);
  }

  Dimension along() {
    return along;
  }

  boolean isRemote() {
    return isRemote;
  }

  long firstLength() throws IOException {
    return first.length(along);
  }

  private boolean isJoined(Variable variable) {
    return variable.dimensions().contains(along);
  }

  /** Checks a file, notes the variables that must be decoded, and returns its length. */
  long check(ArrayFile file, Set<String> decoded) throws IOException {
    long length = lengthIn(file);
    for (Variable model : variables.values()) {
      Variable own = matching(file, model, length);
      Values expected = coordinates.get(model.path());
      if (expected == null && !isJoined(model)) {
        continue;
      }
      String difference = codingDifference(file, own, model);
      if (difference != null && (expected != null || !isDecodable(model))) {
        throw misfit(file, difference);
      } else if (difference != null) {
        decoded.add(model.path());
      }
      if (expected != null && !expected.equals(compared(file, own))) {
        throw misfit(file, "its coordinate '%s' has other values".formatted(own.path()));
      }
    }
    for (Link link : file.links()) {
      if (link.kind() == Link.Kind.VARIABLE && !variables.containsKey(link.path())) {
        throw misfit(
            file, "it has the variable '%s', which the first lacks".formatted(link.path()));
      }
    }
    return length;
  }

  /** Checks one variable of a file that had some length, and returns the file's own description. */
  Variable recheck(ArrayFile file, String path, long length, boolean isDecoded) throws IOException {
    long now = lengthIn(file);
    if (now < length) {
      throw misfit(
          file, "it had %s along '%s', and now has %s".formatted(length, along.name(), now));
    }
    Variable model = (Variable) first.find(path).orElseThrow();
    Variable own = matching(file, model, now);
    String difference = codingDifference(file, own, model);
    if (difference != null && !isDecoded) {
      throw misfit(file, difference);
    }
    return own;
  }

  /** Returns what turns a variable's physical values into those of the first file's units. */
  DoubleUnaryOperator toFirstUnits(ArrayFile file, Variable own) throws IOException {
    DoubleUnaryOperator conversion = conversion(file, own);
    return conversion == null ? DoubleUnaryOperator.identity() : conversion;
  }

  private @Nullable DoubleUnaryOperator conversion(ArrayFile file, Variable own)
      throws IOException {
    try {
      return units.conversion(file.session.container(), own);
    } catch (IllegalArgumentException e) {
      throw misfit(file, String.valueOf(e.getMessage()));
    }
  }

  private long lengthIn(ArrayFile file) throws IOException {
    Dimension own = file.session.container().dimension(along.path()).orElse(null);
    if (own == null) {
      throw misfit(file, "it has no such dimension");
    }
    return file.length(own);
  }

  private Variable matching(ArrayFile file, Variable model, long length) throws IOException {
    if (!(file.find(model.path()).orElse(null) instanceof Variable own)) {
      throw misfit(file, "it has no variable '%s'".formatted(model.path()));
    }
    // Writers such as xarray pick the type of a time file by file.
    if (!isJoined(model) || !units.isTime(model) || !isNumber(own) || !isNumber(model)) {
      require(file, model, "type", own.type(), model.type());
    }
    require(file, model, "dimensions", names(own), names(model));
    long[] lengths = first.shape(model).lengths();
    if (isJoined(model)) {
      lengths[model.dimensions().indexOf(along)] = length;
    }
    require(file, model, "shape", file.shape(own), Shape.of(lengths));
    return own;
  }

  private static List<String> names(Variable variable) {
    return variable.dimensions().stream().map(Dimension::path).toList();
  }

  private void require(ArrayFile file, Variable model, String what, Object found, Object expected)
      throws IOException {
    if (!found.equals(expected)) {
      throw misfit(
          file,
          "its variable '%s' has the %s %s, not %s".formatted(model.path(), what, found, expected));
    }
  }

  /** Says why equal stored numbers differ in meaning, if they do; and refuses what has no cure. */
  private @Nullable String codingDifference(ArrayFile file, Variable own, Variable model)
      throws IOException {
    String flags = difference(file, own, model, FLAGS);
    if (flags != null) {
      throw misfit(file, flags);
    }
    boolean converts = conversion(file, own) != null;
    String coding = difference(file, own, model, CODING);
    return coding == null && (converts || !own.type().equals(model.type()))
        ? "its variable '%s' counts time in another way".formatted(own.path())
        : coding;
  }

  private @Nullable String difference(
      ArrayFile file, Variable own, Variable model, List<String> names) throws IOException {
    for (String name : names) {
      Optional<Attribute> found = file.attribute(own, name);
      Optional<Attribute> expected = first.attribute(model, name);
      if (!found.map(JoinFit::meaning).equals(expected.map(JoinFit::meaning))) {
        return "its variable '%s' has %s, where the first has %s"
            .formatted(
                own.path(),
                found.map(Attribute::toString).orElse("no " + name),
                expected.map(Attribute::toString).orElse("none"));
      }
    }
    return null;
  }

  /** Text is the same whether it is stored as characters or as a string. */
  static Object meaning(Attribute attribute) {
    return CfNames.text(attribute).<Object>map(text -> text).orElse(attribute.values());
  }

  /** A double holds every number but the 64-bit integers, of which only times are let through. */
  private boolean isDecodable(Variable model) throws IOException {
    Primitive number = model.type().primitive().orElse(null);
    return isNumber(model)
        && ((number != Primitive.INT64 && number != Primitive.UINT64) || units.isTime(model));
  }

  private static boolean isNumber(Variable variable) {
    return variable.type() instanceof ValueType.Atomic(Primitive stored)
        && stored != Primitive.CHAR;
  }

  private HyperslabException misfit(ArrayFile file, String reason) {
    return new HyperslabException(
        "%s cannot be joined to %s along '%s': %s"
            .formatted(file.path(), firstName, along.name(), reason));
  }
}
