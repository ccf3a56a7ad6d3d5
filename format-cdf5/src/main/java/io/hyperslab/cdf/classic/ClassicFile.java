package io.hyperslab.cdf.classic;

import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.OpenFile;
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
import java.util.ArrayList;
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
  public Optional<Attribute> attribute(Node owner, String name) {
    ClassicAttribute found = contents.header.attributesOf(owner.path()).get(name);
    return found == null ? Optional.empty() : Optional.of(found.attribute());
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
  public TileMap tiles(Variable variable) {
    return ClassicTiles.of(stored(variable), contents);
  }

  @Override
  public Values decode(Variable variable, byte[] stored, int count) {
    return stored(variable).type.decode(stored);
  }

  @Override
  public void refresh(Stages stages) {
    CommittedHeader.take(file, stages, header -> contents = header.contents());
  }

  @Override
  public Optional<Editor> editor() {
    return editor;
  }

  private StoredVariable stored(Variable variable) {
    return contents.header.stored(variable.path());
  }
}
