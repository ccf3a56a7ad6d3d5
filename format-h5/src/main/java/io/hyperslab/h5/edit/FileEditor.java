package io.hyperslab.h5.edit;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.h5.data.Boxes;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.index.ChunkWalk;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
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
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Changes an HDF5 or netCDF-4 file. The rules for calls and threads are {@link Editor}'s. */
final class FileEditor implements Editor {
  private static final int STRINGS_AT_ONCE = 1 << 16;

  private final OpenFile file;
  private final Communicator ranks;
  private final Model model;
  private final Extents extents;
  private final Renames renames;
  private final Publisher publisher;
  private final ChunkStore store;
  private final FilteredWrites filtered;
  private final HeapValues heapValues;

  FileEditor(OpenFile file, Model model, CommitWriter commits, Runnable afterChunksChange) {
    this.file = file;
    this.model = model;
    ranks = file.ranks();
    Allocator allocator = commits.allocator();
    extents = new Extents(model, allocator);
    renames = new Renames(model);
    publisher = new Publisher(file, model, commits);
    store = new ChunkStore(file, model, allocator, afterChunksChange);
    filtered = new FilteredWrites(ranks, store);
    heapValues = new HeapValues(file, allocator);
  }

  /**
   * Readies a file that was just loaded: drops a killed run's bytes, and gives space to what
   * another library, or a commit that was cut short, left without.
   */
  void recover() throws IOException {
    List<DatasetNode> datasets = model.datasets();
    var filler = new Filler(file);
    var wanted = new LinkedHashMap<DatasetNode, Shape>();
    for (DatasetNode dataset : datasets) {
      Extents.requireHoldable(model, dataset, dataset.shape);
      extents.complete(dataset, filler);
      filler.addMargins(dataset);
      wanted.put(dataset, dataset.shape);
    }
    extents.plan(wanted).forEach((dataset, shape) -> extents.grow(dataset, shape, filler));
    publisher.trim();
    filler.run();
  }

  FilteredWrites filtered() {
    return filtered;
  }

  @Override
  public void define(Schema schema) throws IOException {
    var addition = new SchemaAddition(model, schema);
    for (var refill : addition.refills().entrySet()) {
      requireRefillable(refill.getKey(), refill.getValue());
    }
    List<DatasetNode> datasets = addition.apply();
    var filler = new Filler(file);
    for (DatasetNode dataset : datasets) {
      extents.complete(dataset, filler);
    }
    filler.run();
    for (DatasetNode dataset : datasets) {
      fillStrings(dataset, List.of(dataset.shape.whole()));
    }
    for (DatasetNode dataset : datasets) {
      if (dataset.isScale() && !model.netCdf) {
        // Until now the dimension's variables grew apart.
        var users = new LinkedHashMap<DatasetNode, Shape>();
        requireNonNull(dataset.axes.getFirst()).users.forEach(user -> users.put(user, user.shape));
        grow(users, List.of());
      }
    }
    for (var refill : addition.refills().entrySet()) {
      refill(refill.getKey(), refill.getValue());
    }
  }

  private void requireRefillable(DatasetNode dataset, Fill fill) throws IOException {
    if (!Objects.equals(fill.value(), dataset.fill.value())
        && dataset.shape.elementCount() > 0
        && ranks.allReduce(dataset.hasData ? 1L : 0L, Operator.MAX) != 0) {
      throw model.refusal(
          dataset.path() + ":" + Attribute.FILL_VALUE,
          "the fill value cannot change once the variable holds data");
    }
  }

  private void refill(DatasetNode dataset, Fill fill) throws IOException {
    if (!Objects.equals(fill.value(), dataset.fill.value())) {
      dataset.fill = fill;
      if (file.fills() && fill.isStored() && !dataset.isFiltered()) {
        var filler = new Filler(file);
        filler.addWhole(dataset);
        filler.run();
      }
      fillStrings(dataset, List.of(dataset.shape.whole()));
    }
  }

  /** Each string needs a heap object of its own, since HDF5 frees the one that it overwrites. */
  private void fillStrings(DatasetNode dataset, List<Region> boxes) throws IOException {
    if (dataset.node().type() instanceof ValueType.VariableString
        && dataset.fill.value() instanceof Values.Texts(List<String> value)
        && !value.getFirst().isEmpty()
        && file.fills()
        && dataset.node().encoding().fills()) {
      for (Region box : boxes) {
        var bands = new ChunkWalk(box.shape().whole(), Boxes.stretch(box.shape(), STRINGS_AT_ONCE));
        while (bands.next()) {
          Region band = Boxes.part(box, bands.inRegion());
          int count = ranks.rank() == 0 ? (int) band.elementCount() : 0;
          var strings = new Values.Texts(Collections.nCopies(count, value.getFirst()));
          storeValues(dataset, band, strings, count);
        }
      }
    }
  }

  @Override
  public void rename(Node node, String name) throws IOException {
    renames.rename(model.item(node.path()), renames.stored(name));
  }

  @Override
  public void rename(Dimension dimension, String name) throws IOException {
    renames.rename(model.axis(dimension), renames.stored(name));
  }

  @Override
  public void renameAttribute(Node node, String oldName, String name) throws IOException {
    ObjectNode owner = model.item(node.path());
    StoredAttribute renamed = renames.renamed(owner, renames.stored(oldName), renames.stored(name));
    boolean becomesFill = name.equals(Attribute.FILL_VALUE);
    if (owner instanceof DatasetNode dataset
        && (becomesFill || oldName.equals(Attribute.FILL_VALUE))) {
      Fill fill = Fill.of(dataset.node(), becomesFill ? renamed.value : null, model.netCdf);
      requireRefillable(dataset, fill);
      refill(dataset, fill);
    }
    owner.attributes.rename(renames.stored(oldName), renames.stored(name), renamed);
    model.touch(owner);
  }

  @Override
  public void extend(Variable variable, Shape shape) throws IOException {
    grow(Map.of(model.dataset(variable), shape), List.of());
  }

  private void grow(Map<DatasetNode, Shape> wanted, List<Share> coming) throws IOException {
    Map<DatasetNode, Shape> shapes = extents.plan(wanted);
    var filler = new Filler(file);
    var before = new LinkedHashMap<DatasetNode, Shape>();
    for (Share share : coming) {
      if (shapes.containsKey(share.dataset())) {
        filler.expect(share.dataset(), share.region());
      }
    }
    shapes.forEach((dataset, shape) -> {
      before.put(dataset, dataset.shape);
      extents.grow(dataset, shape, filler);
    });
    filler.run();
    for (var old : before.entrySet()) {
      fillStrings(old.getKey(), Extents.beyond(old.getValue(), old.getKey().shape));
    }
  }

  @Override
  public void write(List<Access> accesses, boolean collective) throws IOException {
    List<Share> mine = Share.of(model, ranks.rank(), accesses);
    boolean together = collective && ranks.size() > 1;
    boolean planned = false;
    for (Share share : mine) {
      if (share.grows() || share.dataset().isFiltered()) {
        requireTogether(share, together);
        planned = true;
      }
    }
    mine.forEach(share -> share.dataset().hasData = true);
    if (together ? ranks.allReduce(planned ? 1L : 0L, Operator.MAX) != 0 : planned) {
      List<Share> all = Share.gather(model, ranks, mine);
      for (Share share : all) {
        if (share.dataset().isFiltered()) {
          model.requireChangeable(share.dataset());
        }
      }
      grow(Share.shapesFor(all), all);
      filtered.write(all, accesses);
    }
    DirectWrites.write(file, model, accesses, together);
  }

  private void requireTogether(Share share, boolean together) {
    if (!together && ranks.size() > 1) {
      throw new IllegalStateException(
          share.dataset().isFiltered()
              ? "'%s' has filters, so ranks write it together: call writeAll or completeAll"
                  .formatted(share.dataset().path())
              : "writing %s would grow '%s', which ranks do together: call extend first, or writeAll or completeAll"
                  .formatted(share.region(), share.dataset().path()));
    }
  }

  @Override
  public void writeValues(Variable variable, Region region, Values values) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    heapValues.measure(variable.type(), values, region.elementCount());
    var mine = new Share(ranks.rank(), 0, dataset, region);
    grow(Share.shapesFor(Share.gather(model, ranks, List.of(mine))), List.of());
    dataset.hasData = true;
    storeValues(dataset, region, values, region.elementCount());
  }

  private void storeValues(DatasetNode dataset, Region region, Values values, long count)
      throws IOException {
    ValueType type = dataset.node().type();
    byte[] elements =
        heapValues.store(type, values, count, heapValues.measure(type, values, count));
    // The elements may lie in a committed dataset, where a kill must not leave them dangling.
    publisher.claimSpace();
    List<Access> mine =
        count == 0 ? List.of() : List.of(new Access(dataset.node(), region, Slab.of(elements)));
    DirectWrites.write(file, model, mine, ranks.size() > 1);
  }

  @Override
  public void commit(boolean durable) throws IOException {
    filtered.flush();
    publisher.commit(durable);
  }

  @Override
  public void trim() throws IOException {
    if (!file.fills()) {
      // Another library that grows a dataset takes the rest of a chunk to be filled.
      var filler = new Filler(file);
      model.datasets().stream()
          .filter(dataset -> dataset.fill.needsWriting())
          .forEach(filler::addMargins);
      filler.run();
    }
    publisher.trim();
  }
}
