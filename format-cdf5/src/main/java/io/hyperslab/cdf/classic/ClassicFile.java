package io.hyperslab.cdf.classic;

import io.hyperslab.CorruptFileException;
import io.hyperslab.internal.arrays.format.Access;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Placement;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** One rank's handle on a classic file: its catalog, and reading. */
final class ClassicFile implements Container {
  private final OpenFile file;
  private final Spacing spacing;
  private final Optional<Editor> editor;
  private ClassicState contents;

  /** A length that the file is known to have, which spares most reads a system call. */
  private volatile long presentBytes;

  ClassicFile(OpenFile file, Spacing spacing, ClassicState contents, Optional<Editor> editor) {
    this.file = file;
    this.spacing = spacing;
    this.contents = contents;
    this.editor = editor;
  }

  @Override
  public Format format() {
    return contents.header.version.format;
  }

  @Override
  public Optional<Node> find(String path) {
    StoredVariable variable = contents.header.variable(path);
    if (variable != null) {
      return Optional.of(variable.variable());
    }
    return path.equals(Group.ROOT.path()) ? Optional.of(Group.ROOT) : Optional.empty();
  }

  @Override
  public List<Link> links(Group group) {
    var links = new ArrayList<Link>();
    for (StoredVariable variable : contents.header.variables) {
      links.add(new Link(variable.variable().path(), Link.Kind.VARIABLE, links.size() + 1L, ""));
    }
    return links;
  }

  @Override
  public List<Dimension> dimensions(Group group) {
    return contents.header.dimensions.stream().map(StoredDimension::dimension).toList();
  }

  @Override
  public Optional<Dimension> dimension(String path) {
    return Optional.ofNullable(contents.header.dimension(path)).map(StoredDimension::dimension);
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) {
    return new LinkedHashMap<>();
  }

  @Override
  public List<Attribute> attributes(Node owner) {
    return contents.header.attributesOf(owner.path()).values().stream()
        .map(ClassicAttribute::attribute)
        .toList();
  }

  @Override
  public Shape shape(Variable variable) {
    return stored(variable).shape(contents.records);
  }

  @Override
  public long length(Dimension dimension) {
    return dimension.fixedLength().orElse(contents.records);
  }

  @Override
  public Optional<Values> fillValue(Variable variable) {
    return Optional.of(stored(variable).fillValue());
  }

  @Override
  public long headerBytes() {
    return contents.header.sizeBytes();
  }

  @Override
  public Map<String, String> hints() {
    return spacing.inEffect(Math.max(0, contents.sections.fixedStartBytes() - headerBytes()));
  }

  @Override
  public void read(List<Access> accesses, boolean collective) throws IOException {
    var transfers = new Transfers(contents.header, contents.sections, accesses);
    if (collective) {
      Agreement.all(file.ranks(), "read", () -> requirePresent(transfers));
      file.storage().readAll(transfers.list());
    } else {
      requirePresent(transfers);
      file.storage().read(transfers.list());
    }
  }

  private void requirePresent(Transfers transfers) throws IOException {
    if (transfers.endBytes() > presentBytes) {
      long sizeBytes = file.storage().sizeBytes();
      presentBytes = sizeBytes;
      if (transfers.endBytes() > sizeBytes) {
        throw new CorruptFileException(
            file.path(),
            sizeBytes,
            "the file is cut short: variable '%s' needs it to reach byte %s"
                .formatted(transfers.furthestPath(), transfers.endBytes()));
      }
    }
  }

  @Override
  public Values readValues(Variable variable, Region region) throws IOException {
    NcType type = stored(variable).type;
    byte[] bytes = new byte[Math.toIntExact(region.elementCount() * type.sizeBytes)];
    if (bytes.length > 0) {
      read(List.of(new Access(variable, region, Slab.of(bytes))), false);
    }
    return Numbers.of(type.primitive, MemorySegment.ofArray(bytes));
  }

  @Override
  public void refresh() throws IOException {
    if (editor.isEmpty()) {
      contents = CommittedHeader.take(file).contents();
    }
  }

  @Override
  public Optional<Placement> placement(Variable variable) {
    StoredVariable stored = stored(variable);
    long[] stridesBytes = stored.stridesBytes(contents.sections.recordStrideBytes());
    return Optional.of(
        new Placement(
            ByteOrder.BIG_ENDIAN,
            shape(variable),
            Arrays.stream(stridesBytes).boxed().toList(),
            List.of(contents.sections.begin(stored))));
  }

  @Override
  public Optional<Editor> editor() {
    return editor;
  }

  private StoredVariable stored(Variable variable) {
    return contents.header.stored(variable.path());
  }
}
