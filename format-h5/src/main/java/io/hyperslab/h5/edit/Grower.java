package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives datasets the shapes and the space that writes need. {@link Editor} describes the calls. */
final class Grower {
  private final OpenFile file;
  private final Model model;
  private final long baseBytes;
  private final Extents extents;
  private final HeapElements strings;

  Grower(OpenFile file, Model model, long baseBytes, Extents extents, HeapElements strings) {
    this.file = file;
    this.model = model;
    this.baseBytes = baseBytes;
    this.extents = extents;
    this.strings = strings;
  }

  boolean lacksSpace(Variable variable) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    dataset.prepareData();
    return !dataset.isAllocated()
        || !dataset.visibleShape().equals(dataset.shape)
        || dataset.pipeline.missing(0) != null
        || wouldKeepMargins(dataset);
  }

  /** A chunk that a killed logger was filling must be cleared before it is loaded and filtered. */
  private static boolean wouldKeepMargins(DatasetNode dataset) {
    return dataset.hasStaleMargins && dataset.isFiltered();
  }

  boolean lacksSpace(Variable variable, Region box) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    Extents.requireDecodable(dataset, box);
    boolean lacks = Extents.lacksSpace(dataset, box);
    if (lacks && file.rankCount() == 1) {
      dataset.wanted.add(box);
    }
    return lacks || wouldKeepMargins(dataset);
  }

  void grow(Map<Variable, Shape> shapes, Map<Variable, Region> coming, Stages stages)
      throws IOException {
    var wanted = new LinkedHashMap<DatasetNode, Shape>();
    var sparse = new LinkedHashMap<DatasetNode, List<Region>>();
    Filler filler = new Filler(file, baseBytes);
    for (Map.Entry<Variable, Shape> each : shapes.entrySet()) {
      DatasetNode dataset = model.dataset(each.getKey());
      dataset.prepareData();
      Shape other = wanted.get(dataset); // It may come under two names.
      wanted.put(dataset, other == null ? each.getValue() : Extents.union(other, each.getValue()));
      Region write = coming.get(each.getKey());
      if (write != null) {
        filler.expect(dataset, write);
      }
      List<Region> boxes = List.copyOf(dataset.wanted);
      dataset.wanted.clear();
      if (!dataset.isAllocated() && !sparse.containsKey(dataset)) {
        // Ranks do not hear of each other's boxes, and after extend any may be written.
        if (boxes.isEmpty()) {
          Extents.requireCompletable(dataset);
        }
        sparse.put(dataset, boxes.isEmpty() ? List.of(dataset.shape.whole()) : boxes);
      }
    }
    stages.then(() -> grow(wanted, sparse, filler, stages));
  }

  void grow(
      Map<DatasetNode, Shape> wanted,
      Map<DatasetNode, List<Region>> sparse,
      Filler filler,
      Stages stages)
      throws IOException {
    var before = new LinkedHashMap<DatasetNode, Shape>();
    for (Map.Entry<DatasetNode, Shape> each : extents.plan(wanted).entrySet()) {
      before.put(each.getKey(), each.getKey().shape);
      extents.grow(each.getKey(), each.getValue(), filler);
    }
    for (DatasetNode dataset : wanted.keySet()) {
      Extents.clearMargins(dataset, filler);
    }
    for (var each : sparse.entrySet()) {
      for (Region box : each.getValue()) {
        extents.provide(each.getKey(), box, each.getKey().shape, filler);
      }
    }
    filler.plan(stages);
    for (var old : filler.strings()) {
      strings.fillBox(old.getKey(), old.getValue(), stages);
    }
    for (var old : before.entrySet()) {
      strings.fillStrings(old.getKey(), old.getValue(), stages);
    }
  }

  void prepareGrowth(Map<Variable, Shape> shapes) throws IOException {
    var wanted = new LinkedHashMap<DatasetNode, Shape>();
    try {
      for (Map.Entry<Variable, Shape> each : shapes.entrySet()) {
        DatasetNode dataset = model.dataset(each.getKey());
        dataset.prepareData();
        wanted.put(dataset, each.getValue());
      }
      extents.plan(wanted);
    } catch (UnsupportedFeatureException | IllegalArgumentException _) {
      return; // The growth itself is refused, alike on every rank.
    }
  }
}
