package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds definitions and changes fill values, and has the datasets filled that these concern. */
final class Definer {
  private final OpenFile file;
  private final Model model;
  private final long baseBytes;
  private final Extents extents;
  private final Scales scales;
  private final Publisher publisher;
  private final HeapElements strings;
  private final Grower grower;

  Definer(
      OpenFile file,
      Model model,
      long baseBytes,
      Extents extents,
      Scales scales,
      Publisher publisher,
      HeapElements strings,
      Grower grower) {
    this.file = file;
    this.model = model;
    this.baseBytes = baseBytes;
    this.extents = extents;
    this.scales = scales;
    this.publisher = publisher;
    this.strings = strings;
    this.grower = grower;
  }

  void define(Schema schema, Stages stages) throws IOException {
    var addition = new SchemaAddition(model, scales, schema);
    for (var refill : addition.refills().entrySet()) {
      requireRefillable(refill.getKey(), refill.getValue());
    }
    stages.then(() -> add(addition, stages));
  }

  private void add(SchemaAddition addition, Stages stages) throws IOException {
    Set<DatasetNode> datasets = addition.datasets();
    // The new variables are filled before they are linked, so a full disk leaves no trace of them.
    stages.onFailure(() -> {
      for (DatasetNode dataset : datasets) {
        dataset.isDeleted = true;
        model.changes().discard(dataset);
      }
    });
    Filler filler = filler();
    for (DatasetNode dataset : datasets) {
      if (!dataset.isSparse) {
        extents.provide(dataset, dataset.shape.whole(), null, filler);
      }
    }
    filler.plan(stages);
    stages.then(() -> {
      stages.keep();
      link(addition, stages);
    });
  }

  private void link(SchemaAddition addition, Stages stages) throws IOException {
    addition.run();
    for (DatasetNode dataset : addition.datasets()) {
      if (!dataset.isSparse) {
        strings.fillStrings(dataset, null, stages);
      }
      if (dataset.becomesCompact()) {
        publisher.compactAtClosing(dataset);
      }
    }
    for (DatasetNode dataset : addition.datasets()) {
      if (dataset.isScale() && !model.netCdf) {
        // Until now the dimension's variables grew apart.
        var users = new LinkedHashMap<DatasetNode, Shape>();
        for (DatasetNode user : requireNonNull(dataset.axes.getFirst()).users()) {
          users.put(user, user.shape);
        }
        grower.grow(users, Map.of(), filler(), stages);
      }
    }
    for (var refill : addition.refills().entrySet()) {
      refill(refill.getKey(), refill.getValue(), stages);
    }
  }

  /** Plans the fill value that an attribute, or the lack of one, gives its owner. */
  void declareFill(ObjectNode owner, @Nullable Attribute declared, Stages stages)
      throws IOException {
    if (owner instanceof DatasetNode dataset) {
      dataset.prepareData();
      Fill fill = Fill.of(dataset, declared);
      requireRefillable(dataset, fill);
      stages.then(() -> refill(dataset, fill, stages));
    }
  }

  /** A rank knows only of its own writes, so this may object on some ranks alone. */
  private void requireRefillable(DatasetNode dataset, Fill fill) throws IOException {
    if (!Objects.equals(fill.value(), dataset.fill.value())
        && dataset.shape.elementCount() > 0
        && dataset.hasData) {
      throw model.refusal(
          dataset.path() + ":" + Attribute.FILL_VALUE,
          "the fill value cannot change once the variable holds data");
    }
  }

  private void refill(DatasetNode dataset, Fill fill, Stages stages) {
    if (!Objects.equals(fill.value(), dataset.fill.value())) {
      dataset.refill(fill);
      if (file.fills() && fill.isStored() && !dataset.isFiltered()) {
        Filler filler = filler();
        filler.addWhole(dataset);
        filler.plan(stages);
      }
      strings.fillStrings(dataset, null, stages);
    }
  }

  private Filler filler() {
    return new Filler(file, baseBytes);
  }
}
