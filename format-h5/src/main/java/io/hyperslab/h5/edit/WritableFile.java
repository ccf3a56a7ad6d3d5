package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.data.ReadHints;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.Bytes;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.encode.Preamble;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.view.StoredForms;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.text.HintValues;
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
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * An HDF5 or netCDF-4 file that is open for writing. Each rank holds in memory the objects that
 * have been used or changed; rank 0 writes what has changed at each commit.
 */
public final class WritableFile implements Container {
  private static final String ALIGNMENT = "h5_alignment";
  private static final int OPEN_FOR_WRITING = 0x05;
  private static final long LARGEST_ALIGNMENT_BYTES = 1L << 40;

  /** The hints that writing reads. */
  public static final Set<String> HINT_KEYS = Set.of(ALIGNMENT);

  private final Model model;
  private final long alignmentBytes;
  private final ReadLimits limits;
  private final FileEditor editor;

  private WritableFile(OpenFile file, Model model, CommitWriter commits) {
    this.model = model;
    alignmentBytes = alignment(file.hints());
    limits = ReadHints.of(file);
    editor = new FileEditor(file, model, commits);
  }

  /** Plans to write and commit a schema in an empty file. */
  public static Container create(OpenFile file, boolean netCdf, Schema schema, Stages stages)
      throws IOException {
    byte[] userBlock = schema.userBlock();
    long baseBytes = userBlockBytes(schema);
    var source = new Source(file, baseBytes, Long.BYTES, Long.BYTES);
    var model = new Model(netCdf, file.path().toString(), source, schema);
    if (netCdf) {
      String name = NetCdfNames.PROPERTIES;
      model.root.attributes().put(name, StoredAttribute.label(name, "version=2,hyperslab=1"));
    }
    if (model.isClassic()) {
      String name = NetCdfNames.CLASSIC_MODEL;
      model
          .root
          .attributes()
          .put(name, DimensionNumbers.integers(name, Shape.of(), new Bytes().u32(1)));
    }
    if (baseBytes > 0) {
      requireNoSignature(model, userBlock);
      stages.onRoot(() -> file.store().writeBytes(0, ByteBuffer.wrap(userBlock)));
    }
    var commits = CommitWriter.create(file, alignment(file.hints()), baseBytes, model.isOwn);
    var created = new WritableFile(file, model, commits);
    created.editor.define(schema, stages);
    stages.then(() -> created.editor.commit(false, stages));
    return created;
  }

  /** Returns where the superblock of a new file lies. */
  public static long userBlockBytes(Schema schema) {
    long length = schema.userBlock().length;
    return length == 0 ? 0 : Math.max(Allocator.SECTOR_BYTES, Long.highestOneBit(2 * length - 1));
  }

  /** Readers take the first signature that they meet for the superblock. */
  private static void requireNoSignature(Model model, byte[] userBlock)
      throws UnsupportedFeatureException {
    ByteBuffer bytes = ByteBuffer.wrap(userBlock).order(ByteOrder.LITTLE_ENDIAN);
    for (long at = 0;
        at + Long.BYTES <= userBlock.length;
        at = Math.max(Allocator.SECTOR_BYTES, 2 * at)) {
      if (bytes.getLong((int) at) == Superblock.SIGNATURE) {
        throw model.refusal("the user block", "it holds HDF5's signature at byte " + at);
      }
    }
  }

  /**
   * Opens any writer's file to change it, and reads no more than a reader does. Local; the stages
   * drop what was never committed.
   */
  public static Container open(OpenFile file, Stages stages) throws IOException {
    Hierarchy hierarchy = Hierarchy.open(file);
    var model = new Model(hierarchy, file.path().toString());
    var commits = CommitWriter.open(file, alignment(file.hints()));
    requireChangeable(hierarchy, model.isOwn);
    var opened = new WritableFile(file, model, commits);
    stages.then(() -> opened.editor.trim(stages));
    stages.then(() -> commits.markRest(stages));
    return opened;
  }

  private static void requireChangeable(Hierarchy hierarchy, boolean isOwn) throws IOException {
    Superblock superblock = hierarchy.superblock();
    Source source = hierarchy.source();
    if (superblock.addressBytes() != Long.BYTES || superblock.lengthBytes() != Long.BYTES) {
      throw source.unsupported(
          "its addresses have %s bytes and its lengths %s, but only a file with 8 and 8 can be changed; copy it"
              .formatted(superblock.addressBytes(), superblock.lengthBytes()));
    }
    // Before version 3 the HDF5 library ignores the flags, and old releases never cleared them.
    if ((superblock.flags() & OPEN_FOR_WRITING) != 0 && (superblock.version() >= 3 || isOwn)) {
      throw source.unsupported(
          "its superblock has the flag \"open for writing\": a program that uses the HDF5 library has"
              + " it open, or died and may have damaged it; if none has it open, run"
              + " h5clear -s --increment=0 on it");
    }
  }

  private static long alignment(Hints hints) {
    return HintValues.number(hints, ALIGNMENT, 0, LARGEST_ALIGNMENT_BYTES).orElse(0);
  }

  @Override
  public Format format() {
    return model.view.format();
  }

  @Override
  public Optional<Node> find(String path) throws IOException {
    return Optional.ofNullable(model.describe(path));
  }

  @Override
  public List<Link> links(Group group) throws IOException {
    return model.folder(group).list(group);
  }

  @Override
  public long rootId() {
    return model.root.id;
  }

  @Override
  public List<Dimension> dimensions(Group group) throws IOException {
    var dimensions = new ArrayList<Dimension>();
    for (DimensionNode axis : model.folder(group).axes()) {
      dimensions.add(axis.dimension());
    }
    return dimensions;
  }

  @Override
  public Optional<Dimension> dimension(String path) throws IOException {
    DimensionNode axis = model.findAxis(path);
    return axis == null ? Optional.empty() : Optional.of(axis.dimension());
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    var types = new LinkedHashMap<String, ValueType>();
    for (var type : model.folder(group).types().entrySet()) {
      types.put(type.getKey(), type.getValue().shown());
    }
    return types;
  }

  @Override
  public boolean isClassicModel() {
    return model.isClassic();
  }

  @Override
  public StoredForm storedForm(Variable variable) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    if (dataset.stored != null) {
      return new StoredForms(dataset.stored.source(), model::pathOf).of(dataset.stored, variable);
    }
    StoredForm form = Objects.requireNonNullElse(dataset.form(), StoredForm.defaults());
    return dataset.type.named == null ? form : form.withNamedType(dataset.type.named.path());
  }

  @Override
  public Optional<Schema> exactSchema(BiConsumer<String, String> leftOut) {
    throw new IllegalStateException(
        model.fileName + " is open for writing; open it read-only for its exact schema");
  }

  @Override
  public List<Attribute> attributes(Node owner) throws IOException {
    return model.item(owner.path()).visibleAttributes();
  }

  @Override
  public Optional<Attribute> attribute(Node owner, String name) throws IOException {
    return model.item(owner.path()).visibleAttribute(name);
  }

  @Override
  public Shape shape(Variable variable) throws IOException {
    return model.dataset(variable).visibleShape();
  }

  @Override
  public long length(Dimension dimension) throws IOException {
    return model.axis(dimension).length;
  }

  @Override
  public Optional<Values> fillValue(Variable variable) throws IOException {
    return model.dataset(variable).fillValue();
  }

  @Override
  public long headerBytes() {
    return Preamble.END;
  }

  @Override
  public Map<String, String> hints() {
    var hints = new HashMap<>(ReadHints.inEffect(limits));
    hints.put(ALIGNMENT, Long.toString(alignmentBytes));
    return hints;
  }

  @Override
  public TileMap tiles(Variable variable) throws IOException {
    return editor.tiles(model.dataset(variable));
  }

  @Override
  public Values decode(Variable variable, byte[] stored, int count) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    return editor.tiles(dataset).decode(variable, stored, count, model::pathOf);
  }

  @Override
  public ReadLimits readLimits() {
    return limits;
  }

  @Override
  public void refresh(Stages stages) {
    // A writer already sees all that there is.
  }

  @Override
  public Optional<Editor> editor() {
    return Optional.of(editor);
  }
}
