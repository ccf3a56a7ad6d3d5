package io.hyperslab.array;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.span.ContainerView;
import io.hyperslab.internal.arrays.span.Pool;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;

/** The first of many files, shown with one dimension running on through all the others. */
final class JoinedFiles extends ContainerView {
  private static final Attribute NAN_FILL = Attribute.of(Attribute.FILL_VALUE, Double.NaN);

  private final JoinFit fit;
  private final Dimension joined;
  private final long[] starts;
  private final Set<String> decoded;
  private final Pool<Integer, JoinedArray.Part> parts;

  private JoinedFiles(
      Container base, JoinFit fit, JoinScan scan, Pool.Opener<Integer, ArrayFile> opener) {
    super(base);
    this.fit = fit;
    starts = scan.starts();
    decoded = scan.decoded();
    parts = new Pool<>(index -> new JoinedArray.Part(opener.open(index)));
    joined =
        fit.along().isUnlimited()
            ? fit.along()
            : new Dimension(fit.along().path(), OptionalLong.of(starts[starts.length - 1]));
  }

  /** Checks every file against the first, and returns them as one. */
  static <T> ArrayFile open(List<T> inputs, String dimension, ArrayFile.Opener<? super T> opener)
      throws IOException {
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException("there are no files to join along '" + dimension + "'");
    }
    ArrayFile first = opener.open(inputs.getFirst());
    try {
      Container base = first.session.container();
      if (base.editor().isPresent() || first.session.ranks().size() > 1) {
        throw new IllegalArgumentException("files to join must be opened read-only, for one rank");
      }
      Pool.Opener<Integer, ArrayFile> byIndex = index -> opener.open(inputs.get(index));
      var fit = new JoinFit(first, first.dimension(dimension));
      JoinScan scan = JoinScan.of(fit, inputs.size(), byIndex);
      first.session.show(new JoinedFiles(base, fit, scan, byIndex));
      return first;
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, first);
      throw e;
    }
  }

  private int axisOf(Variable variable) {
    return variable.dimensions().indexOf(joined);
  }

  private Dimension shown(Dimension dimension) {
    return dimension.equals(fit.along()) ? joined : dimension;
  }

  private boolean isDecoded(Node node) {
    return decoded.contains(node.path());
  }

  @Override
  public Optional<Node> find(String path) throws IOException {
    Optional<Node> found = base.find(path);
    if (!(found.orElse(null) instanceof Variable own) || !own.dimensions().contains(fit.along())) {
      return found;
    }
    return Optional.of(
        new Variable(
            own.path(),
            isDecoded(own) ? ValueType.of(Primitive.FLOAT64) : own.type(),
            own.dimensions().stream().map(this::shown).toList(),
            own.encoding()));
  }

  /** Returns the first file's own description of a node. */
  private <N extends Node> N own(N node, Class<N> kind) throws IOException {
    return kind.cast(base.find(node.path()).orElseThrow());
  }

  @Override
  public List<Link> links(Group group) throws IOException {
    return base.links(group);
  }

  @Override
  public List<Dimension> dimensions(Group group) throws IOException {
    return base.dimensions(group).stream().map(this::shown).toList();
  }

  @Override
  public Optional<Dimension> dimension(String path) throws IOException {
    return base.dimension(path).map(this::shown);
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    return base.types(group);
  }

  @Override
  public List<Attribute> attributes(Node owner) throws IOException {
    List<Attribute> attributes = base.attributes(own(owner, Node.class));
    if (!isDecoded(owner)) {
      return attributes;
    }
    var kept = new ArrayList<>(attributes);
    kept.removeIf(
        each -> JoinFit.CODING.contains(each.name()) || each.name().equals("actual_range"));
    // CF allows a coordinate no fill value; a NaN is missing with or without one.
    if (attributes.stream().anyMatch(each -> JoinFit.MARKERS.contains(each.name()))) {
      kept.add(NAN_FILL);
    }
    return kept;
  }

  @Override
  public Optional<Attribute> attribute(Node owner, String name) throws IOException {
    return isDecoded(owner)
        ? attributes(owner).stream().filter(each -> each.name().equals(name)).findFirst()
        : base.attribute(own(owner, Node.class), name);
  }

  @Override
  public List<Attribute> specialAttributes(Node owner) throws IOException {
    return base.specialAttributes(own(owner, Node.class));
  }

  @Override
  public StoredForm storedForm(Variable variable) throws IOException {
    if (axisOf(variable) < 0) {
      return base.storedForm(variable);
    }
    // All else in a form tells of the first file's own extent, or of a type that may not be kept.
    StoredForm own = base.storedForm(own(variable, Variable.class));
    StoredForm form =
        own.byteOrder().map(StoredForm.defaults()::withByteOrder).orElse(StoredForm.defaults());
    return isDecoded(variable) ? form : own.namedType().map(form::withNamedType).orElse(form);
  }

  @Override
  public Shape shape(Variable variable) throws IOException {
    long[] lengths = base.shape(own(variable, Variable.class)).lengths();
    if (axisOf(variable) >= 0) {
      lengths[axisOf(variable)] = length(joined);
    }
    return Shape.of(lengths);
  }

  @Override
  public long length(Dimension dimension) throws IOException {
    return dimension.equals(joined) ? starts[starts.length - 1] : base.length(dimension);
  }

  @Override
  public Optional<Values> fillValue(Variable variable) throws IOException {
    return isDecoded(variable)
        ? Optional.of(NAN_FILL.values())
        : base.fillValue(own(variable, Variable.class));
  }

  @Override
  public TileMap tiles(Variable variable) throws IOException {
    int axis = axisOf(variable);
    return axis < 0
        ? base.tiles(variable)
        : new JoinedArray(variable, shape(variable), axis, starts, isDecoded(variable), fit, parts);
  }

  @Override
  public void refresh(Stages stages) throws IOException {
    throw unrefreshable();
  }

  @Override
  public ContainerView over(Container successor) throws IOException {
    throw unrefreshable();
  }

  private static IOException unrefreshable() {
    return new UnsupportedFeatureException("joined files cannot be refreshed; join them again");
  }

  @Override
  public void close() throws IOException {
    Cleanup.all(parts, base instanceof Closeable view ? view : null);
  }
}
