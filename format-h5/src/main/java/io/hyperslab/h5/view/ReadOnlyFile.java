package io.hyperslab.h5.view;

import io.hyperslab.h5.data.ReadHints;
import io.hyperslab.h5.journal.CommitView;
import io.hyperslab.h5.message.ObjectHeader;
import io.hyperslab.h5.object.Dataset;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.object.OuterData;
import io.hyperslab.h5.value.ValueDecoder;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.span.Referrer;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One rank's handle on an HDF5 or netCDF-4 file that it only reads. */
public final class ReadOnlyFile implements Container, Referrer {
  private final OpenFile file;
  private final Conventions view;
  private final ReadLimits limits;
  private volatile Follower follower;

  /**
   * Opens the file, in time that does not depend on how much it holds. Local.
   *
   * @param generation the commit that {@link #choose} gave
   */
  public ReadOnlyFile(OpenFile file, long generation) throws IOException {
    this.file = file;
    limits = ReadHints.of(file);
    follower = new Follower(file, generation, null);
    view = follower.conventions();
  }

  /** Plans for each rank to hear of one commit, the latest, beside a writer too. */
  public static void choose(OpenFile file, Stages stages, Stages.Receiver<Long> onEachRank) {
    if (file.rankCount() == 1) {
      stages.onEachRank(() -> onEachRank.accept(CommitView.LATEST));
    } else {
      stages.fromRoot(
          () -> ByteBuffer.allocate(Long.BYTES).putLong(CommitView.latest(file)).array(),
          news -> stages.onEachRank(() -> onEachRank.accept(ByteBuffer.wrap(news).getLong())));
    }
  }

  @Override
  public Format format() {
    return view.format();
  }

  @Override
  public Optional<Node> find(String path) throws IOException {
    return follower.ask(snapshot -> Optional.ofNullable(snapshot.find(path)));
  }

  @Override
  public List<Link> links(Group group) throws IOException {
    return follower.ask(snapshot -> snapshot.links(group));
  }

  @Override
  public long rootId() {
    return follower.snapshot().file().root().address();
  }

  @Override
  public List<Dimension> dimensions(Group group) throws IOException {
    return follower.ask(snapshot -> snapshot.dimensions().definedIn(group)).stream()
        .map(Scale::dimension)
        .toList();
  }

  @Override
  public Optional<Dimension> dimension(String path) throws IOException {
    return view.hasDimensions()
        ? follower.ask(snapshot -> snapshot.dimensions().find(path))
        : Optional.empty();
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    return follower.ask(snapshot -> snapshot.types(group));
  }

  @Override
  public List<Attribute> attributes(Node owner) throws IOException {
    return follower.ask(snapshot -> snapshot.attributes(owner));
  }

  @Override
  public Optional<Attribute> attribute(Node owner, String name) throws IOException {
    return follower.ask(snapshot -> snapshot.attribute(owner, name));
  }

  @Override
  public List<Attribute> specialAttributes(Node owner) throws IOException {
    return follower.ask(snapshot -> SpecialAttributes.of(snapshot, view, owner));
  }

  @Override
  public Shape shape(Variable variable) throws IOException {
    return follower.shape(variable);
  }

  @Override
  public long length(Dimension dimension) throws IOException {
    return follower.length(dimension);
  }

  @Override
  public Optional<Values> fillValue(Variable variable) throws IOException {
    return follower.ask(snapshot -> snapshot.fillValue(snapshot.object(variable), variable));
  }

  @Override
  public boolean isClassicModel() throws IOException {
    return view == Conventions.NETCDF4
        && follower.ask(snapshot ->
            snapshot.file().root().attributes().find(Conventions.CLASSIC_MODEL) != null);
  }

  @Override
  public StoredForm storedForm(Variable variable) throws IOException {
    return follower.ask(snapshot -> {
      H5Object object = snapshot.object(variable);
      return new StoredForms(object.source(), snapshot.file().references()).of(object, variable);
    });
  }

  @Override
  public Optional<Schema> exactSchema(BiConsumer<String, String> leftOut) throws IOException {
    return Optional.of(ExactSchema.of(follower.snapshot().file(), view, leftOut));
  }

  /** The rest of the metadata lies among the data, and has no size that is quick to find. */
  @Override
  public long headerBytes() {
    Hierarchy hierarchy = follower.snapshot().file();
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
    Follower own = follower;
    return own.ask(snapshot -> new FollowedTiles(own, snapshot, variable));
  }

  @Override
  public @Nullable Exit exit(String path) throws IOException {
    return follower
        .ask(snapshot -> Optional.ofNullable(OuterData.exit(snapshot.file(), path)))
        .orElse(null);
  }

  @Override
  public long objectId(String path) throws IOException {
    return follower.ask(snapshot -> snapshot.object(new Group(path)).address());
  }

  @Override
  public Optional<Elsewhere> elsewhere(Variable variable) throws IOException {
    return follower.ask(snapshot ->
        Optional.ofNullable(
            OuterData.elsewhere(snapshot.file(), snapshot.variable(variable).dataset(), variable)));
  }

  @Override
  public void confirmRead() throws IOException {
    follower.confirmElements();
  }

  @Override
  public ReadLimits readLimits() {
    return limits;
  }

  @Override
  public Values decode(Variable variable, byte[] stored, int count) throws IOException {
    // Decoding may overwrite the array, which a second try needs.
    boolean points = variable.type().datatype().isEmpty();
    return follower.ask(snapshot ->
        snapshot
            .variable(variable)
            .array()
            .decode(
                variable, points ? stored.clone() : stored, count, snapshot.file().references()));
  }

  @Override
  public Values decode(Variable variable, List<String> member, byte[] stored, int count)
      throws IOException {
    return follower.ask(snapshot -> {
      Dataset dataset = snapshot.variable(variable).dataset();
      return new ValueDecoder(dataset.source(), snapshot.file().references())
          .decode(dataset.type(), member, stored, count);
    });
  }

  @Override
  public void refresh(Stages stages) {
    var found = new ArrayList<Follower>(1);
    choose(file, stages, generation -> found.add(new Follower(file, generation, view)));
    stages.then(() -> follower = found.getFirst());
  }

  @Override
  public Optional<Editor> editor() {
    return Optional.empty();
  }
}
