package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.message.DatatypeMessage;
import io.hyperslab.h5.value.Pointers;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.PlainWrites;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Changes an HDF5 or netCDF-4 file. The rules for calls and threads are {@link Editor}'s. */
final class FileEditor implements Editor {
  private static final int STRINGS_AT_ONCE = 1 << 16;

  private final OpenFile file;
  private final Model model;
  private final CommitWriter commits;
  private final Source source;
  private final Extents extents;
  private final Scales scales;
  private final Renames renames;
  private final FillingChunks filling;
  private final Publisher publisher;
  private final HeapValues heapValues;

  FileEditor(OpenFile file, Model model, CommitWriter commits) {
    this.file = file;
    this.model = model;
    this.commits = commits;
    source = new Source(file, commits.baseBytes(), Long.BYTES, Long.BYTES);
    extents = new Extents(model, commits.allocator());
    scales = new Scales(model);
    renames = new Renames(model, scales);
    filling = new FillingChunks(file, commits);
    publisher = new Publisher(file, model, commits, filling);
    heapValues = new HeapValues(file, commits);
  }

  private Filler filler() {
    return new Filler(file, commits.baseBytes());
  }

  /** Returns a dataset as it is now, through a source that has cached nothing. */
  StoredArray tiles(DatasetNode dataset) throws IOException {
    return dataset.stored(source.fresh());
  }

  @Override
  public void define(Schema schema, Stages stages) throws IOException {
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
        fillStrings(dataset, null, stages);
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
        grow(users, Map.of(), filler(), stages);
      }
    }
    for (var refill : addition.refills().entrySet()) {
      refill(refill.getKey(), refill.getValue(), stages);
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
      fillStrings(dataset, null, stages);
    }
  }

  /**
   * Fills all of a dataset of strings or sequences, or what it has beyond an earlier shape. Each
   * string needs a heap object of its own, since HDF5 frees the one that it overwrites.
   */
  private void fillStrings(DatasetNode dataset, @Nullable Shape before, Stages stages) {
    if (dataset.fill.needsHeap() && file.fills() && dataset.node().encoding().fills()) {
      for (Region box :
          before == null ? List.of(dataset.shape.whole()) : Extents.beyond(before, dataset.shape)) {
        fillBox(dataset, box, stages);
      }
    }
  }

  private void fillBox(DatasetNode dataset, Region box, Stages stages) {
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
      write.place(tiles(dataset));
      PlainWrites.alone(file.store(), List.of(write), new Staging.Meter());
    });
  }

  @Override
  public void rename(Node node, String name, Stages stages) throws IOException {
    stages.then(renames.rename(node, name));
  }

  @Override
  public void rename(Dimension dimension, String name, Stages stages) throws IOException {
    stages.then(renames.rename(dimension, name));
  }

  @Override
  public void renameAttribute(Node node, String oldName, String given, Stages stages)
      throws IOException {
    ObjectNode owner = model.item(node.path());
    String name = model.stored(given);
    StoredAttribute renamed = renames.renamed(owner, oldName, name);
    boolean becomesFill = name.equals(Attribute.FILL_VALUE);
    if (becomesFill || oldName.equals(Attribute.FILL_VALUE)) {
      declareFill(owner, becomesFill ? renamed.value(owner) : null, stages);
    }
    stages.then(() -> {
      owner.attributes().rename(oldName, name, renamed);
      model.touch(owner);
    });
  }

  private void declareFill(ObjectNode owner, @Nullable Attribute declared, Stages stages)
      throws IOException {
    if (owner instanceof DatasetNode dataset) {
      dataset.prepareData();
      Fill fill = Fill.of(dataset, declared);
      requireRefillable(dataset, fill);
      stages.then(() -> refill(dataset, fill, stages));
    }
  }

  @Override
  public void deleteAttribute(Node node, String name, Stages stages) throws IOException {
    ObjectNode owner = model.item(node.path());
    owner.prepareAttributes();
    if (name.equals(Attribute.FILL_VALUE)) {
      declareFill(owner, null, stages);
    }
    stages.then(() -> {
      owner.attributes().remove(name);
      model.touch(owner);
    });
  }

  @Override
  public void delete(Node node, Stages stages) throws IOException {
    stages.then(new Deletion(model, scales, node));
  }

  @Override
  public void truncate(Variable variable, Shape shape, Stages stages) throws IOException {
    new Truncation(model, model.dataset(variable), shape)
        .plan(file, source.fresh(), commits.allocator(), stages);
  }

  @Override
  public void truncate(Dimension dimension, long length, Stages stages) throws IOException {
    new Truncation(model, model.axis(dimension), length)
        .plan(file, source.fresh(), commits.allocator(), stages);
  }

  @Override
  public boolean lacksSpace(Variable variable) throws IOException {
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

  @Override
  public boolean lacksSpace(Variable variable, Region box) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    Extents.requireDecodable(dataset, box);
    boolean lacks = Extents.lacksSpace(dataset, box);
    if (lacks && file.rankCount() == 1) {
      dataset.wanted.add(box);
    }
    return lacks || wouldKeepMargins(dataset);
  }

  @Override
  public void grow(Map<Variable, Shape> shapes, Map<Variable, Region> coming, Stages stages)
      throws IOException {
    var wanted = new LinkedHashMap<DatasetNode, Shape>();
    var sparse = new LinkedHashMap<DatasetNode, List<Region>>();
    Filler filler = filler();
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

  private void grow(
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
      fillBox(old.getKey(), old.getValue(), stages);
    }
    for (var old : before.entrySet()) {
      fillStrings(old.getKey(), old.getValue(), stages);
    }
  }

  @Override
  public boolean readsToGrow() {
    return true;
  }

  @Override
  public void prepareGrowth(Map<Variable, Shape> shapes) throws IOException {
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

  @Override
  public void growAlone(Map<Variable, Shape> shapes) {
    Map.Entry<Variable, Shape> first = shapes.entrySet().iterator().next();
    throw new IllegalStateException(
        "the write would give '%s' space for %s, which ranks do together: call extend first, or writeAll or completeAll"
            .formatted(first.getKey().path(), first.getValue()));
  }

  @Override
  public boolean isFiltered(Variable variable) throws IOException {
    return model.dataset(variable).isFiltered();
  }

  @Override
  public TileMap tilesToWrite(Variable variable) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    dataset.prepareData();
    dataset.hasData = true;
    int bits = dataset.node().encoding().bitRound().orElse(0);
    if (bits == 0) {
      return tiles(dataset);
    }
    Fill declared = Fill.of(dataset, dataset.visibleAttribute(Attribute.FILL_VALUE).orElse(null));
    return tiles(dataset).rounding(bits, dataset.fill.value(), declared.value());
  }

  @Override
  public ChunkSink chunks(Variable variable) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    dataset.prepareData();
    return new ChunkStore(filling, dataset, commits, source);
  }

  @Override
  public void storeValues(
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

  @Override
  public long endBytes() {
    return commits.baseBytes() + commits.allocator().end();
  }

  @Override
  public void commit(boolean durable, Stages stages) {
    publisher.commit(durable, stages);
  }

  @Override
  public void abort(Stages stages) {
    // Another library that grows a dataset takes the rest of a chunk to be filled.
    Filler filler = filler();
    for (var grown : model.changes().committedShapes().entrySet()) {
      filler.addMargins(grown.getKey(), grown.getValue());
    }
    filler.plan(stages);
  }

  @Override
  public void trim(Stages stages) {
    if (!file.fills()) {
      // Another library that grows a dataset takes the rest of a chunk to be filled.
      Filler filler = filler();
      for (DatasetNode dataset : extents.grown()) {
        if (dataset.fill.needsWriting() && !dataset.isDeleted && !dataset.isFiltered()) {
          filler.addMargins(dataset, dataset.shape);
        }
      }
      filler.plan(stages);
    }
    publisher.trim(stages);
  }
}
