package io.hyperslab.h5.edit;

import io.hyperslab.h5.data.ReadHints;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.Preamble;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.value.References;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.Catalog;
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
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/**
 * An HDF5 or netCDF-4 file that is open for writing. Each rank holds all of its metadata in memory;
 * rank 0 writes what has changed at each commit.
 */
public final class WritableFile implements Container {
  private static final String ALIGNMENT = "h5_alignment";
  private static final long LARGEST_ALIGNMENT_BYTES = 1L << 40;

  /** The hints that writing reads. */
  public static final Set<String> HINT_KEYS = Set.of(ALIGNMENT);

  private final OpenFile file;
  private final Format format;
  private final Model model;
  private final long alignmentBytes;
  private final ReadLimits limits;
  private final FileEditor editor;

  private WritableFile(OpenFile file, Format format, Model model, CommitWriter commits) {
    this.file = file;
    this.format = format;
    this.model = model;
    alignmentBytes = alignment(file.hints());
    limits = ReadHints.of(file);
    editor = new FileEditor(file, model, commits);
  }

  /** Plans to write and commit a schema in an empty file. */
  public static Container create(
      OpenFile file, Format format, boolean netCdf, Schema schema, Stages stages)
      throws IOException {
    var model = new Model(HeaderWriter.root(), netCdf, file.path().toString());
    if (netCdf) {
      byte[] origin =
          StoredAttribute.terminatedText(NetCdfNames.PROPERTIES, "version=2,hyperslab=1");
      model.root.attributes.put(NetCdfNames.PROPERTIES, new StoredAttribute(null, _ -> origin));
    }
    model.touch(model.root);
    var created =
        new WritableFile(file, format, model, CommitWriter.create(file, alignment(file.hints())));
    created.editor.define(schema, stages);
    stages.then(() -> created.editor.commit(false, stages));
    return created;
  }

  /**
   * Opens a file to add to it, or refuses it and leaves it unchanged. Local; the stages ready it.
   *
   * @param catalog the file as a reader sees it; used only during this call
   */
  public static Container open(OpenFile file, Catalog catalog, boolean netCdf, Stages stages)
      throws IOException {
    Model model = Loader.load(file, Superblock.read(file), catalog, netCdf);
    var opened =
        new WritableFile(
            file, catalog.format(), model, CommitWriter.open(file, alignment(file.hints())));
    stages.then(() -> opened.editor.recover(stages));
    return opened;
  }

  private static long alignment(Hints hints) {
    String text = hints.get(ALIGNMENT).orElse("0");
    String refusal = "the hint %s is '%s', but must be a number of bytes from 0 to 2^40";
    try {
      long bytes = Long.parseLong(text);
      if (bytes >= 0 && bytes <= LARGEST_ALIGNMENT_BYTES) {
        return bytes;
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(refusal.formatted(ALIGNMENT, text), e);
    }
    throw new IllegalArgumentException(refusal.formatted(ALIGNMENT, text));
  }

  @Override
  public Format format() {
    return format;
  }

  @Override
  public Optional<Node> find(String path) {
    return Optional.ofNullable(model.find(path)).map(ObjectNode::node);
  }

  @Override
  public List<Link> links(Group group) {
    var links = new ArrayList<Link>();
    for (ObjectNode item : model.folder(group).members()) {
      Link.Kind kind = item instanceof GroupNode ? Link.Kind.GROUP : Link.Kind.VARIABLE;
      links.add(new Link(item.path(), kind, item.id, ""));
    }
    return links;
  }

  @Override
  public List<Dimension> dimensions(Group group) {
    return model.folder(group).axes.stream().map(DimensionNode::dimension).toList();
  }

  @Override
  public Optional<Dimension> dimension(String path) {
    return Optional.ofNullable(model.findAxis(path)).map(DimensionNode::dimension);
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) {
    return Collections.emptySortedMap();
  }

  @Override
  public List<Attribute> attributes(Node owner) {
    var visible = new ArrayList<Attribute>();
    for (StoredAttribute attribute : model.item(owner.path()).attributes.contents()) {
      if (attribute.value != null) {
        visible.add(attribute.value);
      }
    }
    return visible;
  }

  @Override
  public Shape shape(Variable variable) {
    return model.dataset(variable).shape;
  }

  @Override
  public long length(Dimension dimension) {
    return model.axis(dimension).length;
  }

  @Override
  public Optional<Values> fillValue(Variable variable) {
    return Optional.ofNullable(model.dataset(variable).fill.value());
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
    return editor.tiles(model.dataset(variable)).decode(variable, stored, count, References.NONE);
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
