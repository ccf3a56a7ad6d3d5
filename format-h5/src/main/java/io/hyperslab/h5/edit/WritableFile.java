package io.hyperslab.h5.edit;

import io.hyperslab.h5.data.ArrayReads;
import io.hyperslab.h5.data.StoredArray;
import io.hyperslab.h5.disk.Source;
import io.hyperslab.h5.disk.Superblock;
import io.hyperslab.h5.encode.Allocator;
import io.hyperslab.h5.encode.CommitWriter;
import io.hyperslab.h5.encode.HeaderWriter;
import io.hyperslab.h5.encode.Preamble;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.value.References;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Placement;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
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
  private final Allocator allocator;
  private final ArrayReads reads;
  private final FileEditor editor;

  private WritableFile(OpenFile file, Format format, Model model, CommitWriter commits) {
    this.file = file;
    this.format = format;
    this.model = model;
    alignmentBytes = alignment(file.hints());
    allocator = commits.allocator();
    reads = new ArrayReads(file);
    editor = new FileEditor(file, model, commits, reads::forget);
  }

  /** Writes and commits a schema in an empty file. Collective. */
  public static Container create(OpenFile file, Format format, boolean netCdf, Schema schema)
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
    created.editor.define(schema);
    created.editor.commit(false);
    return created;
  }

  /**
   * Opens a file to add to it, or refuses it and leaves it unchanged. Collective.
   *
   * @param catalog the file as a reader sees it; used only during this call
   */
  public static Container open(OpenFile file, Catalog catalog, boolean netCdf) throws IOException {
    WritableFile opened =
        Agreement.compute(
            file.ranks(),
            "open",
            () -> {
              Superblock superblock = Superblock.read(file);
              Model model = Loader.load(file, superblock, catalog, netCdf);
              return new WritableFile(
                  file, catalog.format(), model, CommitWriter.open(file, alignment(file.hints())));
            });
    opened.editor.recover();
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
    var hints = new HashMap<>(reads.tuning().hints());
    hints.put(ALIGNMENT, Long.toString(alignmentBytes));
    return hints;
  }

  @Override
  public void read(List<Access> accesses, boolean collective) throws IOException {
    boolean filtered =
        accesses.stream().anyMatch(access -> model.dataset(access.variable()).isFiltered());
    reading(
        filtered,
        () -> {
          reads.read(() -> prepare(accesses), collective);
          return this;
        });
  }

  private List<ArrayReads.Read> prepare(List<Access> accesses) throws IOException {
    Source source = source();
    var prepared = new ArrayList<ArrayReads.Read>();
    for (Access access : accesses) {
      StoredArray array = model.dataset(access.variable()).stored(source);
      prepared.add(new ArrayReads.Read(array, access.region(), access.memory()));
    }
    return prepared;
  }

  @Override
  public Values readValues(Variable variable, Region region) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    boolean isText = variable.type().primitive().orElse(null) == Primitive.CHAR;
    return reading(
        dataset.isFiltered(),
        () -> {
          StoredArray array = dataset.stored(source());
          return isText
              ? Numbers.of(Primitive.CHAR, MemorySegment.ofArray(reads.stored(array, region)))
              : reads.values(array, region, References.NONE);
        });
  }

  /** A lone rank's threads may write filtered chunks, and so move them, beside a read. */
  private <T> T reading(boolean filtered, Agreement.Task<T> read) throws IOException {
    if (!filtered || file.ranks().size() > 1) {
      return read.call();
    }
    synchronized (editor.filtered()) {
      editor.filtered().flush();
      return read.call();
    }
  }

  /** Returns the address space, once the file is as long as all that was allocated. */
  private Source source() throws IOException {
    file.storage().grow(allocator.end());
    return new Source(file, 0, Long.BYTES, Long.BYTES);
  }

  @Override
  public void refresh() {
    // A writer already sees all that there is.
  }

  @Override
  public Optional<Placement> placement(Variable variable) throws IOException {
    DatasetNode dataset = model.dataset(variable);
    dataset.hasData = true;
    return dataset.stored(source()).placement();
  }

  @Override
  public Optional<Editor> editor() {
    return Optional.of(editor);
  }
}
