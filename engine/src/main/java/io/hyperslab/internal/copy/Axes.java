package io.hyperslab.internal.copy;

import io.hyperslab.cf.Axis;
import io.hyperslab.cf.Times;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The names of the axes of a source's variables, and what the user asks of each. */
final class Axes {
  /** Starts the name of a dataset that stands for a dimension whose own name is taken. */
  private static final String BARE_PREFIX = "_dimension_";

  private final CopyInput source;
  private final Map<String, List<Dimension>> byVariable = new LinkedHashMap<>();
  private final Map<Dimension, Long> lengths = new LinkedHashMap<>();
  private final Map<Dimension, List<Cut.Run>> runs = new HashMap<>();
  private final Map<Dimension, Long> chunkLengths = new HashMap<>();

  Axes(CopyInput source) {
    this.source = source;
  }

  /** Names the axes of a schema's variables. Until then, none has a name. */
  void name(Schema schema, CopyInput.AxisNames names) throws IOException {
    for (Variable variable : schema.variables()) {
      Optional<Variable> shown = source.shown(variable.path());
      List<Dimension> axes = variable.dimensions();
      if (shown.isEmpty()) {
        axes = standsFor(variable);
      } else if (axes.stream().anyMatch(Dimension::isAnonymous)) {
        axes = names.of(shown.get());
      }
      if (axes.size() == variable.rank()) {
        byVariable.put(variable.path(), axes);
        Shape shape = source.stored.shape(variable);
        for (int axis = 0; axis < axes.size(); axis++) {
          lengths.merge(axes.get(axis), shape.length(axis), Math::max);
        }
      }
    }
    for (Dimension dimension : schema.dimensions()) {
      if (!lengths.containsKey(dimension)) {
        lengths.put(dimension, source.named.length(dimension));
      }
    }
  }

  private List<Dimension> standsFor(Variable bare) throws IOException {
    return source.named.dimensions(bare.parent()).stream()
        .filter(each -> List.of(each.name(), BARE_PREFIX + each.name()).contains(bare.name()))
        .toList();
  }

  /** Returns a variable's axes, or none if they have not been named. */
  List<Dimension> of(String variable) {
    return byVariable.getOrDefault(variable, List.of());
  }

  /** Works out the ranges and chunks that were chosen, for the variables that are copied. */
  void choose(Choices choices, Schema picked) throws IOException {
    var used = new LinkedHashSet<>(picked.dimensions());
    picked.variables().forEach(variable -> used.addAll(of(variable.path())));
    for (Choices.NamedRange each : choices.ranges) {
      Dimension dimension = find(each.dimension(), used);
      long length = lengths.getOrDefault(dimension, 0L);
      if (runs.put(dimension, each.range().runs(source.named, dimension, length)) != null) {
        throw refusal("dimension '" + each.dimension() + "' is cut twice");
      }
    }
    for (var each : choices.chunkLengths.entrySet()) {
      chunkLengths.put(find(each.getKey(), used), each.getValue());
    }
  }

  /** A dimension that no copied variable has is no mistake, so that scripts can vary -v. */
  private Dimension find(String name, Set<Dimension> used) {
    List<Dimension> found = lengths.keySet().stream().filter(each -> fits(name, each)).toList();
    if (found.stream().anyMatch(used::contains)) {
      found = found.stream().filter(used::contains).toList();
    }
    if (found.size() > 1) {
      throw refusal(
          "several dimensions are called '%s': %s; give the path of one"
              .formatted(name, String.join(", ", found.stream().map(Dimension::path).toList())));
    }
    if (found.isEmpty()) {
      List<String> known = lengths.keySet().stream().map(each -> each.path().substring(1)).toList();
      throw refusal("there is no dimension '" + name + "'" + NearestNames.hint(name, known));
    }
    return found.getFirst();
  }

  private static boolean fits(String name, Dimension dimension) {
    return name.contains("/")
        ? dimension.path().equals(new Group(name).path())
        : dimension.name().equals(name);
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(source.named.path() + ": " + reason);
  }

  /** Returns the length of a named dimension in the copy. */
  long length(Dimension dimension) {
    List<Cut.Run> kept = runs.get(dimension);
    return kept == null ? lengths.getOrDefault(dimension, 0L) : Cut.length(kept);
  }

  boolean isCut(Dimension dimension) {
    return runs.containsKey(dimension);
  }

  Optional<Long> chunkLength(Dimension dimension) {
    return Optional.ofNullable(chunkLengths.get(dimension));
  }

  /** Returns what the copy keeps of a variable. */
  Cut cut(Variable variable) throws IOException {
    Shape shape = source.stored.shape(variable);
    var kept = new ArrayList<>(Cut.whole(shape).axes());
    List<Dimension> axes = of(variable.path());
    for (int axis = 0; axis < axes.size(); axis++) {
      List<Cut.Run> chosen = runs.get(axes.get(axis));
      if (chosen != null) {
        kept.set(axis, within(chosen, shape.length(axis)));
      }
    }
    return new Cut(kept);
  }

  /** In plain HDF5, a variable may be shorter than its dimension. */
  private static List<Cut.Run> within(List<Cut.Run> chosen, long length) {
    var kept = new ArrayList<Cut.Run>();
    for (Cut.Run run : chosen) {
      long count = Math.clamp(Math.ceilDiv(length - run.start(), run.step()), 0, run.count());
      kept.add(new Cut.Run(run.start(), count, run.step(), run.shift()));
      if (count < run.count()) {
        break;
      }
    }
    return kept;
  }

  /** Returns the paths of the coordinates and bounds whose values a seam shifts. */
  Set<String> shifted() throws IOException {
    var paths = new HashSet<String>();
    for (var each : runs.entrySet()) {
      if (each.getValue().stream().anyMatch(run -> run.shift() != 0)) {
        Variable coordinate = Axis.of(source.named, each.getKey()).variable();
        paths.add(coordinate.path());
        Times.bounds(source.named, coordinate).ifPresent(bounds -> paths.add(bounds.path()));
      }
    }
    return paths;
  }
}
