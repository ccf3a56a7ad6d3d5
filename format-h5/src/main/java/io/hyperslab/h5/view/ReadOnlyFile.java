package io.hyperslab.h5.view;

import io.hyperslab.h5.data.ReadHints;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.journal.CommitView;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** One rank's handle on an HDF5 or netCDF-4 file that it only reads. */
public final class ReadOnlyFile implements Container {
  private final OpenFile file;
  private final Conventions view;
  private final ReadLimits limits;
  private volatile Snapshot snapshot;

  /** Opens the file, in time that does not depend on how much it holds. Local. */
  public ReadOnlyFile(OpenFile file) throws IOException {

    this.file = file;
    limits = ReadHints.of(file);
    Hierarchy hierarchy = latest(file);
    view = Conventions.of(hierarchy);
    snapshot = new Snapshot(hierarchy, view);
  }

  private static Hierarchy latest(OpenFile file) throws IOException {
    Superblock superblock = Superblock.read(file);
    Source source = superblock.source(file);
    return Hierarchy.open(
        superblock, file.isWritable() ? source : source.through(CommitView.open(file, superblock)));
  }

  @Override
  public Format format() {
    return view.format();
  }

  @Override
  public Optional<Node> find(String path) throws IOException {
    return Optional.ofNullable(snapshot.find(path));
  }

  @Override
  public List<Link> links(Group group) throws IOException {
    return snapshot.links(group);
  }

  @Override
  public long rootId() {
    return snapshot.file().root().address();
  }

  @Override
  public List<Dimension> dimensions(Group group) throws IOException {
    return snapshot.dimensions().definedIn(group).stream().map(Scale::dimension).toList();
  }

  @Override
  public Optional<Dimension> dimension(String path) throws IOException {
    return view.hasDimensions() ? snapshot.dimensions().find(path) : Optional.empty();
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    return snapshot.types(group);
  }

  @Override
  public List<Attribute> attributes(Node owner) throws IOException {
    return snapshot.attributes(owner, _ -> true);
  }

  @Override
  public Shape shape(Variable variable) throws IOException {
    return snapshot.variable(variable).shape();
  }

  @Override
  public long length(Dimension dimension) throws IOException {
    return snapshot.dimensions().length(dimension);
  }

  @Override
  public Optional<Values> fillValue(Variable variable) throws IOException {
    Snapshot names = snapshot;
    return names.fillValue(names.object(variable), variable);
  }

  /** The rest of the metadata lies among the data, and has no size that is quick to find. */
  @Override
  public long headerBytes() {
    Hierarchy hierarchy = snapshot.file();
    long sizeBytes = hierarchy.superblock().sizeBytes();
    for (ObjectHeader.Block block : hierarchy.root().header().blocks()) {
      sizeBytes += block.sizeBytes();
    }
    return sizeBytes;
  }

  @Override
  public Map<String, String> hints() {
    var hints = new HashMap<>(ReadHints.inEffect(limits));
    hints.put(Conventions.HINT, format().id());
    return hints;
  }

  @Override
  public TileMap tiles(Variable variable) throws IOException {
    return snapshot.variable(variable).array();
  }

  @Override
  public ReadLimits readLimits() {
    return limits;
  }

  @Override
  public Values decode(Variable variable, byte[] stored, int count) throws IOException {
    return snapshot
        .variable(variable)
        .array()
        .decode(variable, stored, count, snapshot.file().references());
  }

  @Override
  public void refresh(Stages stages) {
    var found = new ArrayList<Hierarchy>(1);
    stages.onEachRank(() -> found.add(latest(file)));
    stages.then(() -> snapshot = new Snapshot(found.getFirst(), view));
  }

  @Override
  public Optional<Editor> editor() {
    return Optional.empty();
  }
}
