package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.format.TileMap;
import io.hyperslab.internal.arrays.span.ContainerView;
import io.hyperslab.internal.arrays.span.Mosaic;
import io.hyperslab.internal.arrays.span.Referrer;
import io.hyperslab.internal.arrays.span.SegmentedTiles;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An HDF5 file in which external links, virtual datasets and external storage are followed. Each
 * file that is reached has a view of its own, and all share their {@link Neighbours}.
 */
final class LinkedFiles extends ContainerView {
  private static final int MOST_LINKS = 16;

  private final Referrer names;
  private final @Nullable Location place;
  private final Neighbours neighbours;
  private final Map<String, Target> targets = new ConcurrentHashMap<>();
  private final Map<String, Optional<Borrowed>> borrowed = new ConcurrentHashMap<>();

  /**
   * Where a path ends, with no external link left on the way.
   *
   * @param isLinked whether there was one, even if it led back to this file
   * @param missing the name of a file on the way that does not exist
   */
  private record Target(
      @Nullable Location place, String path, boolean isLinked, @Nullable String missing) {}

  /** A variable of this file whose elements are elsewhere. */
  private record Borrowed(TileMap tiles, Referrer.Decoder decoder) {}

  /** A question to the file where a path ends, about the node there. */
  interface Question<N, T> {
    T ask(LinkedFiles file, N node) throws IOException;
  }

  /** Work with a variable of some file. */
  interface SourceUse<T> {
    T apply(ArrayFile file, Variable variable) throws IOException;
  }

  /** The place is null for the file that the caller opened. */
  LinkedFiles(Container base, @Nullable Location place, Neighbours neighbours) {
    super(base);
    this.place = place;
    this.neighbours = neighbours;
    names = (Referrer) base;
  }

  /** Makes a file follow its links, if it is of a kind that has any. */
  static void install(ArrayFile file) {
    if (file.session.container() instanceof Referrer) {
      file.session.show(new LinkedFiles(file.session.container(), null, new Neighbours(file)));
    }
  }

  Neighbours neighbours() {
    return neighbours;
  }

  String label() {
    return neighbours.label(place);
  }

  private static LinkedFiles of(ArrayFile file) {
    return (LinkedFiles) file.session.container();
  }

  private Target target(String path) throws IOException {
    Target known = targets.get(path);
    if (known != null) {
      return known;
    }
    var target = new Target(place, path, false, null);
    Referrer.Exit exit = names.exit(path);
    for (int count = 1; exit != null; count++) {
      if (count > MOST_LINKS) {
        throw new UnsupportedFeatureException(
            "%s: '%s' leads through more than %s external links, which may form a loop"
                .formatted(label(), path, MOST_LINKS));
      }
      Location next = neighbours.find(target.place, exit.file()).orElse(null);
      if (next == null) {
        return new Target(target.place, path, true, exit.file());
      }
      String rest = Group.ROOT.resolve(exit.path());
      target = new Target(neighbours.unlessHome(next), rest, true, null);
      exit = neighbours.use(target.place, file -> of(file).names.exit(rest));
    }
    targets.put(path, target);
    return target;
  }

  /** Works with the source of a mapping, unless its file or dataset is missing. */
  <T> Optional<T> withSource(String name, String path, SourceUse<T> use) throws IOException {
    Location holder = place;
    if (!name.equals(".")) {
      holder = neighbours.find(place, name).orElse(null);
      if (holder == null) {
        return Optional.empty();
      }
    }
    String absolute = Group.ROOT.resolve(path);
    return neighbours.use(
        holder,
        file -> {
          Node found =
              of(file).target(absolute).missing == null ? file.find(path).orElse(null) : null;
          return found instanceof Variable variable
              ? Optional.of(use.apply(file, variable))
              : Optional.empty();
        });
  }

  <N extends Node, T> T ask(N node, Class<N> kind, Question<N, T> question) throws IOException {
    Target target = target(node.path());
    if (!target.isLinked) {
      return question.ask(this, node);
    }
    return neighbours.use(
        target.place, file -> question.ask(of(file), own(file, target, node, kind)));
  }

  private <N extends Node> N own(ArrayFile file, Target target, Node shown, Class<N> kind)
      throws IOException {
    Node own = target.missing == null ? of(file).base.find(target.path).orElse(null) : null;
    if (!kind.isInstance(own)) {
      throw new HyperslabException(
          "%s: '%s' was removed while the file was open".formatted(label(), shown.path()));
    }
    return kind.cast(own);
  }

  @Override
  public Optional<Node> find(String path) throws IOException {
    Target target = target(path);
    if (!target.isLinked) {
      return base.find(path);
    }
    if (target.missing != null) {
      throw new HyperslabException(
          "%s: '%s' leads to the file '%s', which does not exist"
              .formatted(label(), path, target.missing));
    }
    return neighbours
        .use(target.place, file -> of(file).base.find(target.path))
        .map(node -> node instanceof Variable own ? moved(own, path) : new Group(path));
  }

  /** The other file's dimensions have no names in this one. */
  private static Variable moved(Variable own, String path) {
    List<Dimension> axes =
        own.dimensions().stream().map(axis -> new Dimension("", axis.fixedLength())).toList();
    return new Variable(path, own.type(), axes, own.encoding());
  }

  @Override
  public List<Link> links(Group group) throws IOException {
    Location holder = target(group.path()).place;
    var links = new ArrayList<Link>();
    for (Link own : ask(group, Group.class, (file, node) -> file.base.links(node))) {
      String path = group.resolve(own.name());
      Link link =
          own.kind() == Link.Kind.EXTERNAL
              ? followed(path, own.detail())
              : new Link(path, own.kind(), neighbours.id(holder, own.objectId()), own.detail());
      links.add(link);
    }
    return links;
  }

  private Link followed(String path, String detail) throws IOException {
    try {
      Node node = find(path).orElse(null);
      if (node == null) {
        throw new HyperslabException(
            "%s: '%s' leads to '%s', where there is no group or variable"
                .formatted(label(), path, detail));
      }
      Link.Kind kind = node instanceof Group ? Link.Kind.GROUP : Link.Kind.VARIABLE;
      return new Link(path, kind, idOf(node), "");
    } catch (HyperslabException e) {
      return new Link(path, Link.Kind.UNREADABLE, -1, Causes.describe(e));
    }
  }

  /** Returns an id that is equal for every name of one object, through all the files. */
  long idOf(Node node) throws IOException {
    return ask(
        node,
        Node.class,
        (file, own) -> neighbours.id(file.place, file.names.objectId(own.path())));
  }

  /** Returns the definitions as they are stored. */
  Schema ownSchema(BiConsumer<String, String> leftOut) throws IOException {
    return base.exactSchema(leftOut).orElseThrow();
  }

  @Override
  public Optional<Schema> exactSchema(BiConsumer<String, String> leftOut) throws IOException {
    return Optional.of(LinkedSchema.of(this, leftOut));
  }

  @Override
  public List<Dimension> dimensions(Group group) throws IOException {
    return target(group.path()).isLinked ? List.of() : base.dimensions(group);
  }

  @Override
  public Optional<Dimension> dimension(String path) throws IOException {
    return target(new Group(path).parent().path()).isLinked
        ? Optional.empty()
        : base.dimension(path);
  }

  @Override
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    return ask(group, Group.class, (file, own) -> file.base.types(own));
  }

  @Override
  public List<Attribute> attributes(Node owner) throws IOException {
    return ask(owner, Node.class, (file, own) -> file.base.attributes(own));
  }

  @Override
  public Optional<Attribute> attribute(Node owner, String name) throws IOException {
    return ask(owner, Node.class, (file, own) -> file.base.attribute(own, name));
  }

  @Override
  public List<Attribute> specialAttributes(Node owner) throws IOException {
    return owner instanceof Group && !owner.equals(Group.ROOT)
        ? List.of()
        : ask(owner, Node.class, (file, own) -> file.base.specialAttributes(own));
  }

  @Override
  public StoredForm storedForm(Variable variable) throws IOException {
    StoredForm form = ask(variable, Variable.class, (file, own) -> file.base.storedForm(own));
    return target(variable.path()).isLinked ? LinkedSchema.unshared(form) : form;
  }

  @Override
  public Optional<Values> fillValue(Variable variable) throws IOException {
    return ask(variable, Variable.class, (file, own) -> file.base.fillValue(own));
  }

  @Override
  public long length(Dimension dimension) throws IOException {
    return base.length(dimension);
  }

  @Override
  public Shape shape(Variable variable) throws IOException {
    return ask(
        variable,
        Variable.class,
        (file, own) -> {
          boolean grows = own.dimensions().stream().anyMatch(Dimension::isUnlimited);
          Borrowed elements = grows ? file.borrowed(own) : null;
          return elements == null ? file.base.shape(own) : elements.tiles.shape();
        });
  }

  private @Nullable Borrowed borrowed(Variable own) throws IOException {
    Optional<Borrowed> known = borrowed.get(own.path());
    if (known == null) {
      Referrer.Elsewhere stored = names.elsewhere(own).orElse(null);
      Optional<Borrowed> found =
          stored == null
              ? Optional.empty()
              : Optional.of(new Borrowed(tiles(own, stored), stored.decoder()));
      known = borrowed.computeIfAbsent(own.path(), _ -> found);
    }
    return known.orElse(null);
  }

  private TileMap tiles(Variable own, Referrer.Elsewhere stored) throws IOException {
    return stored.segments().isEmpty()
        ? VirtualArray.of(this, own, stored)
        : new SegmentedTiles(
            stored, (name, at, target) -> neighbours.readRaw(place, name, at, target));
  }

  @Override
  public TileMap tiles(Variable variable) throws IOException {
    Target target = target(variable.path());
    if (!target.isLinked) {
      Borrowed elements = borrowed(variable);
      return elements == null ? base.tiles(variable) : elements.tiles;
    }
    return new Mosaic(variable, shape(variable)) {
      @Override
      protected void cut(Region region, Pieces pieces) throws IOException {
        neighbours.use(
            target.place,
            file -> {
              Variable own = own(file, target, variable, Variable.class);
              pieces.accept(
                  region.shape().whole(), new OtherVariable(file, own, variable.type()), region);
              return own;
            });
      }

      @Override
      protected long bytesInSources() throws IOException {
        return ask(variable, Variable.class, (file, own) -> file.tiles(own).storedBytes());
      }
    };
  }

  @Override
  public Values decode(Variable variable, byte[] stored, int count) throws IOException {
    Borrowed elements = borrowed(variable);
    return elements == null
        ? base.decode(variable, stored, count)
        : elements.decoder.decode(stored, count);
  }

  @Override
  public void refresh(Stages stages) throws IOException {
    base.refresh(stages);
    stages.onEachRank(this::close);
  }

  @Override
  public ContainerView over(Container successor) throws IOException {
    if (!(successor instanceof Referrer)) {
      throw new HyperslabException(label() + " is no longer an HDF5 file; open it again");
    }
    close();
    return new LinkedFiles(successor, place, neighbours);
  }

  /** Forgets what the links led to. Only the caller's own file closes the others. */
  @Override
  public void close() throws IOException {
    targets.clear();
    borrowed.clear();
    if (place == null) {
      neighbours.close();
    }
  }
}
