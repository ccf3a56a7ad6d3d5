package io.hyperslab.internal.copy;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.text.NearestNames;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps the variables that the user named, and those without which they would mean less. */
final class Picking extends Restatement {
  /** The attributes by which CF ties a variable to those that say where and when its values are. */
  static final List<String> LOCATING =
      List.of("coordinates", "bounds", "climatology", "grid_mapping", "formula_terms");

  /** Lists the users of a dimension scale, which does not need them. */
  static final String SCALE_USERS = "REFERENCE_LIST";

  private static final long VALUES_AT_ONCE = 1 << 16;

  private final CopyInput source;
  private final Axes axes;
  private final Set<String> names;
  private final Map<String, Variable> variables = new HashMap<>();
  private final Map<String, Alias> aliases = new HashMap<>();
  private final Set<String> kept = new HashSet<>(List.of(Group.ROOT.path()));
  private final Set<String> wholeGroups = new HashSet<>();
  private final Set<Dimension> used = new HashSet<>();
  private final Deque<String> waiting = new ArrayDeque<>();

  Picking(Schema given, CopyInput source, Axes axes, List<String> wanted, Losses losses)
      throws IOException {
    super(given);
    this.source = source;
    this.axes = axes;
    names = new LinkedHashSet<>(given.paths());
    names.addAll(losses.subjects());
    given.variables().forEach(variable -> variables.put(variable.path(), variable));
    given.aliases().forEach(alias -> aliases.put(alias.path(), alias));
    for (String name : wanted) {
      wantWhole(find(name));
    }
    while (!waiting.isEmpty()) {
      follow(waiting.remove());
    }
    losses.retain(this::concerns);
  }

  /** A bare name is the root's, or else that of the one group that has it. */
  private String find(String name) {
    String path = new Group(name).path();
    List<String> found =
        names.contains(path)
            ? List.of(path)
            : names.stream().filter(each -> new Group(each).name().equals(name)).toList();
    if (found.size() == 1) {
      return found.getFirst();
    }
    List<String> known = given.paths().stream().map(each -> each.substring(1)).toList();
    throw new IllegalArgumentException(
        found.isEmpty()
            ? "%s: there is no variable '%s'%s"
                .formatted(source.named.path(), name, NearestNames.hint(name, known))
            : "%s: several variables are called '%s': %s; give the path of one"
                .formatted(source.named.path(), name, String.join(", ", found)));
  }

  private void wantWhole(String path) {
    want(path);
    if (!variables.containsKey(path) && wholeGroups.add(path)) {
      names.stream().filter(each -> each.startsWith(path + "/")).forEach(this::want);
    }
  }

  private void want(String path) {
    if (kept.add(path)) {
      waiting.add(path);
    }
  }

  private void follow(String path) throws IOException {
    var node = new Group(path);
    want(node.parent().path());
    Alias alias = aliases.get(path);
    if (alias != null && alias.kind() != Alias.Kind.EXTERNAL) {
      boolean isAbsolute = alias.target().startsWith("/");
      wantWhole((isAbsolute ? Group.ROOT : node.parent()).resolve(alias.target()));
    }
    given.storedForm(path).flatMap(StoredForm::namedType).ifPresent(this::want);
    for (Attribute attribute : given.attributes().getOrDefault(path, List.of())) {
      given.storedForm(path, attribute.name()).flatMap(StoredForm::namedType).ifPresent(this::want);
      if (!attribute.name().equals(SCALE_USERS)) {
        ReferenceValues.forEach(attribute.type(), attribute.values(), this::want);
      }
    }
    Variable variable = variables.get(path);
    if (variable != null) {
      follow(variable);
    }
  }

  private void follow(Variable variable) throws IOException {
    for (Dimension axis : axes.of(variable.path())) {
      used.add(axis);
      want(axis.parent().path());
      if (axes.of(axis.path()).indexOf(axis) == 0) {
        want(axis.path());
      }
    }
    Variable shown = source.shown(variable.path()).orElse(null);
    if (shown != null) {
      source.namedBy(shown, LOCATING).forEach(other -> want(other.path()));
    }
    if (ReferenceValues.areIn(variable.type())) {
      given
          .storedForm(variable.path())
          .flatMap(StoredForm::fillValue)
          .ifPresent(fill -> ReferenceValues.forEach(variable.type(), fill, this::want));
      Shape shape = source.stored.shape(variable);
      var boxes = new ChunkWalk(shape.whole(), Boxes.stretch(shape, VALUES_AT_ONCE));
      while (boxes.next()) {
        Values values = source.stored.readValues(variable, boxes.inRegion());
        ReferenceValues.forEach(variable.type(), values, this::wantWhole);
      }
    }
  }

  private boolean concerns(String subject) {
    boolean concerns = kept.contains(subject);
    for (int at = subject.indexOf(':'); at >= 0; at = subject.indexOf(':', at + 1)) {
      concerns |= kept.contains(subject.substring(0, at));
    }
    return concerns;
  }

  @Override
  boolean keeps(String path) {
    return kept.contains(path)
        || (given.types().containsKey(path) && kept.contains(new Group(path).parent().path()));
  }

  @Override
  Optional<Dimension> dimension(Dimension dimension) {
    return Optional.of(dimension).filter(used::contains);
  }
}
