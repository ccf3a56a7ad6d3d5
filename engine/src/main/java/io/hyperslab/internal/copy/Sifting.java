package io.hyperslab.internal.copy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out of a schema what its format refuses or the source cannot give, and notes each. The
 * format is asked about one thing at a time, so its rules are stated nowhere else.
 */
final class Sifting extends Restatement {
  private final CopyInput source;
  private final Axes axes;
  private final FormatTrial trial;
  private final Losses losses;
  private final Set<String> dropped = new HashSet<>();
  private final Set<Dimension> droppedDimensions = new HashSet<>();
  private final Set<List<String>> droppedAttributes = new HashSet<>();

  Sifting(Schema given, CopyInput source, Axes axes, FormatTrial trial, Losses losses)
      throws IOException {
    super(given);
    this.source = source;
    this.axes = axes;
    this.trial = trial;
    this.losses = losses;
    siftAttributes(Group.ROOT.path(), this::empty);
    for (Group group : given.groups()) {
      sift(group.path(), () -> with(schema -> schema.group(group.path())));
    }
    for (String type : given.types().keySet()) {
      sift(type, () -> withTypesUpTo(type));
    }
    for (Dimension dimension : given.dimensions()) {
      if (!keeps(dimension.parent().path())
          || !holds(dimension.path(), with(schema -> schema.add(dimension)))) {
        droppedDimensions.add(dimension);
      }
    }
    for (Variable variable : given.variables()) {
      if (keeps(variable.path()) && !isReadable(variable)) {
        dropped.add(variable.path());
      }
      sift(variable.path(), () -> alone(variable));
    }
    for (Alias alias : given.aliases()) {
      if (keeps(alias.path()) && alias.kind() == Alias.Kind.HARD && !keeps(alias.target())) {
        losses.add(alias.path(), "it is a second name of '" + alias.target() + "'");
        dropped.add(alias.path());
      }
      sift(alias.path(), () -> with(schema -> schema.softLink(alias.path(), alias.target())));
    }
  }

  private Schema.Builder empty() {
    return given.isClassicModel() ? Schema.builder().classicModel() : Schema.builder();
  }

  private Schema.Builder with(Consumer<Schema.Builder> definition) {
    Schema.Builder schema = empty();
    definition.accept(schema);
    return schema;
  }

  /** A type may be built of those before it. */
  private Schema.Builder withTypesUpTo(@Nullable String last) {
    Schema.Builder schema = empty();
    for (var type : given.types().entrySet()) {
      if (keeps(type.getKey())) {
        schema.type(type.getKey(), type.getValue());
      }
      if (type.getKey().equals(last)) {
        break;
      }
    }
    return schema;
  }

  private Schema.Builder alone(Variable variable) {
    Schema.Builder schema = withTypesUpTo(null);
    variable.dimensions().stream()
        .filter(axis -> !axis.isAnonymous())
        .distinct()
        .forEach(schema::add);
    schema.add(variable);
    // A fill value may refer to an object that this schema lacks.
    given
        .storedForm(variable.path())
        .map(form -> ReferenceValues.areIn(variable.type()) ? form.withoutFillValue() : form)
        .ifPresent(form -> schema.storedForm(variable.path(), form));
    return schema;
  }

  private void sift(String path, Supplier<Schema.Builder> alone) throws IOException {
    if (keeps(path) && holds(path, alone.get())) {
      siftAttributes(path, alone);
    } else {
      dropped.add(path);
    }
  }

  private void siftAttributes(String owner, Supplier<Schema.Builder> alone) throws IOException {
    for (Attribute attribute : given.attributes().getOrDefault(owner, List.of())) {
      Schema.Builder schema = alone.get();
      Optional<StoredForm> form =
          given.storedForm(owner, attribute.name()).filter(each -> each.namedType().isEmpty());
      put(schema, owner, ReferenceValues.map(attribute, _ -> ReferenceValues.NONE), form);
      if (!holds(owner + ":" + attribute.name(), schema)) {
        droppedAttributes.add(List.of(owner, attribute.name()));
      }
    }
  }

  private boolean holds(String subject, Schema.Builder schema) throws IOException {
    Optional<String> refusal = trial.refusalOf(schema.build());
    refusal.ifPresent(message -> losses.addWorded(subject, message));
    return refusal.isEmpty();
  }

  /** Reads an element, unless the stored chunks will be moved as they are. */
  private boolean isReadable(Variable target) throws IOException {
    Variable own = source.stored.variable(target.path());
    try {
      Shape shape = source.stored.shape(own);
      boolean moves =
          !own.encoding().filters().isEmpty()
              && own.encoding().withBitRound(0).equals(target.encoding())
              && axes.cut(own).equals(Cut.whole(shape))
              && StoredChunks.canMove(source.stored, own, source.stored, own);
      if (!moves && shape.elementCount() > 0) {
        source.stored.readValues(own, Shape.evenGrid(1, shape.rank()).whole());
      }
      return true;
    } catch (UnsupportedFeatureException e) {
      losses.add(target.path(), Losses.reason(source.stored.path(), e));
      return false;
    }
  }

  @Override
  boolean keeps(String path) {
    for (var step = new Group(path); !step.equals(Group.ROOT); step = step.parent()) {
      if (dropped.contains(step.path())) {
        return false;
      }
    }
    return true;
  }

  @Override
  Optional<Dimension> dimension(Dimension dimension) {
    return Optional.of(dimension).filter(each -> !droppedDimensions.contains(each));
  }

  @Override
  Optional<Attribute> attribute(String owner, Attribute attribute) {
    return Optional.of(attribute)
        .filter(each -> !droppedAttributes.contains(List.of(owner, each.name())));
  }
}
