package io.hyperslab.h5.edit;

import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Map;

/** Changes an HDF5 or netCDF-4 file. The rules for calls and threads are {@link Editor}'s. */
final class FileEditor implements Editor {

  private final OpenFile file;
  private final Model model;
  private final CommitWriter commits;
  private final Source source;
  private final Extents extents;
  private final Scales scales;
  private final Renames renames;
  private final FillingChunks filling;
  private final Publisher publisher;
  private final HeapElements heapElements;
  private final Grower grower;
  private final Definer definer;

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
    heapElements = new HeapElements(file, model, commits, source, publisher);
    long baseBytes = commits.baseBytes();
    grower = new Grower(file, model, baseBytes, extents, heapElements);
    definer = new Definer(file, model, baseBytes, extents, scales, publisher, heapElements, grower);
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
    definer.define(schema, stages);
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
      definer.declareFill(owner, becomesFill ? renamed.value(owner) : null, stages);
    }
    stages.then(() -> {
      owner.attributes().rename(oldName, name, renamed);
      model.touch(owner);
    });
  }

  @Override
  public void deleteAttribute(Node node, String name, Stages stages) throws IOException {
    ObjectNode owner = model.item(node.path());
    owner.prepareAttributes();
    if (name.equals(Attribute.FILL_VALUE)) {
      definer.declareFill(owner, null, stages);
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
    return grower.lacksSpace(variable);
  }

  @Override
  public boolean lacksSpace(Variable variable, Region box) throws IOException {
    return grower.lacksSpace(variable, box);
  }

  @Override
  public void grow(Map<Variable, Shape> shapes, Map<Variable, Region> coming, Stages stages)
      throws IOException {
    grower.grow(shapes, coming, stages);
  }

  @Override
  public boolean readsToGrow() {
    return true;
  }

  @Override
  public void prepareGrowth(Map<Variable, Shape> shapes) throws IOException {
    grower.prepareGrowth(shapes);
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
    heapElements.storeValues(variable, values, count, elements, stages);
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
