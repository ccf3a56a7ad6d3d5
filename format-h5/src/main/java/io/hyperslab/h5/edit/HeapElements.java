package io.hyperslab.h5.edit;

import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.PlainWrites;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the elements that point elsewhere: strings, sequences and references, and their fill. */
final class HeapElements {
  private static final int STRINGS_AT_ONCE = 1 << 16;

  private final OpenFile file;
  private final Model model;
  private final CommitWriter commits;
  private final Source source;
  private final Publisher publisher;
  private final HeapValues heapValues;

  HeapElements(
      OpenFile file, Model model, CommitWriter commits, Source source, Publisher publisher) {
    this.file = file;
    this.model = model;
    this.commits = commits;
    this.source = source;
    this.publisher = publisher;
    heapValues = new HeapValues(file, commits);
  }

  /** See {@link Editor#storeValues}. */
  void storeValues(
      Variable variable, Values values, long count, Stages.Receiver<byte[]> elements, Stages stages)
      throws IOException {
    DatasetNode dataset = model.dataset(variable);
    dataset.prepareData();
    DatatypeMessage type = dataset.type.parsed();
    if (Pointers.toRegions(type)) {
      throw model.refusal(dataset.path(), "region references cannot be written");
    }
    store(dataset, values, count, encoder -> encoder.encode(type, values, count), elements, stages);
  }

  /** Plans to store the elements that an encoder makes of {@code count} values. */
  private void store(
      DatasetNode dataset,
      Values values,
      long count,
      HeapValues.Encoder encoder,
      Stages.Receiver<byte[]> elements,
      Stages stages)
      throws IOException {
    var targets = new ReferenceTargets(model, commits);
    if (Pointers.toObjects(dataset.type.parsed())) {
      targets.plan(dataset, values, count, stages);
    }
    heapValues.store(
        heap -> encoder.encode(heap.finding(targets)), publisher.isDurable(), elements, stages);
    // The elements may lie in a committed dataset, where a kill must not leave them dangling.
    stages.then(() -> publisher.claimSpace(stages));
  }

  /**
   * Fills all of a dataset of strings or sequences, or what it has beyond an earlier shape. Each
   * string needs a heap object of its own, since HDF5 frees the one that it overwrites.
   */
  void fillStrings(DatasetNode dataset, @Nullable Shape before, Stages stages) {
    if (dataset.fill.needsHeap() && file.fills() && dataset.node().encoding().fills()) {
      for (Region box :
          before == null ? List.of(dataset.shape.whole()) : Extents.beyond(before, dataset.shape)) {
        fillBox(dataset, box, stages);
      }
    }
  }

  void fillBox(DatasetNode dataset, Region box, Stages stages) {
    Values value = dataset.fill.value();
    if (value != null && !dataset.isFiltered()) {
      var bands = new ChunkWalk(box.shape().whole(), Boxes.stretch(box.shape(), STRINGS_AT_ONCE));
      while (bands.next()) {
        Region band = Boxes.part(box, bands.inRegion());
        stages.then(() -> fillBand(dataset, band, value, stages));
      }
    }
  }

  private void fillBand(DatasetNode dataset, Region band, Values value, Stages stages)
      throws IOException {
    int count = file.rank() == 0 ? (int) band.elementCount() : 0;
    var elements = new ArrayList<byte[]>(1);
    store(
        dataset,
        value,
        1,
        encoder -> {
          var copies = new Bytes();
          for (int i = 0; i < count; i++) {
            copies.put(encoder.encode(dataset.type.parsed(), value, 1));
          }
          return copies.toArray();
        },
        elements::add,
        stages);
    stages.onRoot(() -> {
      var write =
          ArrayRequest.stored(
              dataset.node(), band, dataset.elementBytes, Slab.of(elements.getFirst()));
      write.place(dataset.stored(source.fresh()));
      PlainWrites.alone(file.store(), List.of(write), new Staging.Meter());
    });
  }
}
