package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.CommitWriter;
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
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes an HDF5 or netCDF-4 file. The rules for calls and threads are {@link Editor}'s. */
final class FileEditor implements Editor {
  private static final int STRINGS_AT_ONCE = 1 << 16;

  private final OpenFile file;
  private final Model model;
  private final CommitWriter commits;
  private final Source source;
  private final Extents extents;
  private final Renames renames;
  private final Publisher publisher;
  private final HeapValues heapValues;

  FileEditor(OpenFile file, Model model, CommitWriter commits) {
    this.file = file;
    this.model = model;
    this.commits = commits;
    source = new Source(file, commits.baseBytes(), Long.BYTES, Long.BYTES);
    extents = new Extents(model, commits.allocator());
    renames = new Renames(model);
    publisher = new Publisher(file, model, commits);
    heapValues = new HeapValues(file, commits);
  }

  /**
   * Readies a file that was just loaded: drops a killed run's bytes, and gives space to what
   * another library, or a commit that was cut short, left without.
   */
  void recover(Stages stages) throws IOException {
    Filler filler = filler();
    var wanted = new LinkedHashMap<DatasetNode, Shape>();
    for (DatasetNode dataset : model.datasets()) {
      Extents.requireHoldable(model, dataset, dataset.shape);
      extents.complete(dataset, filler);
      filler.addMargins(dataset);
      wanted.put(dataset, dataset.shape);
    }
    extents.plan(wanted).forEach((dataset, shape) -> extents.grow(dataset, shape, filler));
    publisher.trim(stages);
    filler.plan(stages);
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
    var addition = new SchemaAddition(model, schema);
    for (var refill : addition.refills().entrySet()) {
      requireRefillable(refill.getKey(), refill.getValue());
    }
    stages.then(() -> add(addition, stages));
  }

  private void add(SchemaAddition addition, Stages stages) throws IOException {
    List<DatasetNode> datasets = addition.apply();
    Filler filler = filler();
    for (DatasetNode dataset : datasets) {
      extents.complete(dataset, filler);
    }
    filler.plan(stages);
    for (DatasetNode dataset : datasets) {
      fillStrings(dataset, null, stages);
    }
    for (DatasetNode dataset : datasets) {
      if (dataset.isScale() && !model.netCdf) {
        // Until now the dimension's variables grew apart.
        var users = new LinkedHashMap<DatasetNode, Shape>();
        requireNonNull(dataset.axes.getFirst()).users.forEach(user -> users.put(user, user.shape));
        grow(users, filler(), stages);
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
      dataset.fill = fill;
      if (file.fills() && fill.isStored() && !dataset.isFiltered()) {
        Filler filler = filler();
        filler.addWhole(dataset);
        filler.plan(stages);
      }
      fillStrings(dataset, null, stages);
    }
  }

  /**
   * Fills all of a dataset of strings, or what it has beyond an earlier shape. Each string needs a
   * heap object of its own, since HDF5 frees the one that it overwrites.
   */
  private void fillStrings(DatasetNode dataset, @Nullable Shape before, Stages stages) {
    if (dataset.node().type() instanceof ValueType.VariableString
        && dataset.fill.value() instanceof Values.Texts(List<String> value)
        && !value.getFirst().isEmpty()
        && file.fills()
        && dataset.node().encoding().fills()) {
      for (Region box :
          before == null ? List.of(dataset.shape.whole()) : Extents.beyond(before, dataset.shape)) {
        var bands = new ChunkWalk(box.shape().whole(), Boxes.stretch(box.shape(), STRINGS_AT_ONCE));
        while (bands.next()) {
          Region band = Boxes.part(box, bands.inRegion());
          stages.then(() -> fillBand(dataset, band, value.getFirst(), stages));
        }
      }
    }
  }

  private void fillBand(DatasetNode dataset, Region band, String value, Stages stages) {
    int count = file.rank() == 0 ? (int) band.elementCount() : 0;
    var elements = new ArrayList<byte[]>(1);
    storeValues(
        dataset.node(),
        new Values.Texts(Collections.nCopies(count, value)),
        count,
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
  public void rename(Node node, String name, Stages stages) {
    stages.then(() -> renames.rename(model.item(node.path()), renames.stored(name)));
  }

  @Override
  public void rename(Dimension dimension, String name, Stages stages) {
    stages.then(() -> renames.rename(model.axis(dimension), renames.stored(name)));
  }

  @Override
  public void renameAttribute(Node node, String oldName, String name, Stages stages)
      throws IOException {
    ObjectNode owner = model.item(node.path());
    StoredAttribute renamed = renames.renamed(owner, renames.stored(oldName), renames.stored(name));
    boolean becomesFill = name.equals(Attribute.FILL_VALUE);
    if (owner instanceof DatasetNode dataset
        && (becomesFill || oldName.equals(Attribute.FILL_VALUE))) {
      Fill fill = Fill.of(dataset.node(), becomesFill ? renamed.value : null, model.netCdf);
      requireRefillable(dataset, fill);
      stages.then(() -> refill(dataset, fill, stages));
    }
    stages.then(() -> {
      owner.attributes.rename(renames.stored(oldName), renames.stored(name), renamed);
      model.touch(owner);
    });
  }

  @Override
  public void grow(Map<Variable, Shape> shapes, Map<Variable, Region> coming, Stages stages) {
    var wanted = new LinkedHashMap<DatasetNode, Shape>();
    Filler filler = filler();
    for (Map.Entry<Variable, Shape> each : shapes.entrySet()) {
      DatasetNode dataset = model.dataset(each.getKey());
      wanted.put(dataset, each.getValue());
      Region write = coming.get(each.getKey());
      if (write != null) {
        filler.expect(dataset, write);
      }
    }
    stages.then(() -> grow(wanted, filler, stages));
  }

  private void grow(Map<DatasetNode, Shape> wanted, Filler filler, Stages stages)
      throws IOException {
    var before = new LinkedHashMap<DatasetNode, Shape>();
    for (Map.Entry<DatasetNode, Shape> each : extents.plan(wanted).entrySet()) {
      before.put(each.getKey(), each.getKey().shape);
      extents.grow(each.getKey(), each.getValue(), filler);
    }
    filler.plan(stages);
    for (var old : before.entrySet()) {
      fillStrings(old.getKey(), old.getValue(), stages);
    }
  }

  @Override
  public void growAlone(Map<Variable, Shape> shapes) {
    Map.Entry<Variable, Shape> first = shapes.entrySet().iterator().next();
    throw new IllegalStateException(
        "the write would grow '%s' to %s, which ranks do together: call extend first, or writeAll or completeAll"
            .formatted(first.getKey().path(), first.getValue()));
  }

  @Override
  public boolean isFiltered(Variable variable) {
    return model.dataset(variable).isFiltered();
  }

  @Override
  public TileMap tilesToWrite(Variable variable) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    if (dataset.isFiltered()) {
      model.requireChangeable(dataset);
    }
    dataset.hasData = true;
    return tiles(dataset);
  }

  @Override
  public ChunkSink chunks(Variable variable) {
    return new ChunkStore(model, model.dataset(variable), commits);
  }

  @Override
  public void storeValues(
      Variable variable,
      Values values,
      long count,
      Stages.Receiver<byte[]> elements,
      Stages stages) {
    heapValues.store(variable.type(), values, count, elements, stages);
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
  public void trim(Stages stages) {
    if (!file.fills()) {
      // Another library that grows a dataset takes the rest of a chunk to be filled.
      Filler filler = filler();
      for (DatasetNode dataset : model.datasets()) {
        if (dataset.fill.needsWriting()) {
          filler.addMargins(dataset);
        }
      }
      filler.plan(stages);
    }
    publisher.trim(stages);
  }
}
