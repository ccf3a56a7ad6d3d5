package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.ranks.vote.Causes;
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
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BiConsumer;

/**
 * The part of an {@link ArrayFile} that tells what it holds. Every call is local and may come from
 * any thread. Asking about something that the file lacks is an {@link IllegalArgumentException}.
 */
public abstract sealed class Contents permits ArrayReader {
  final Session session;

  Contents(Session session) {
    this.session = session;
  }

  /** Returns the path or address that was opened; bytes, a channel or a source have none. Local. */
  public Optional<Location> location() {
    return session.disk().location();
  }

  /**
   * Returns the name that the file was created or opened with. Of a file that has no path it is
   * only a name, without secrets, which no file system accepts. Local.
   */
  public Path path() {
    return session.disk().path();
  }

  /** Returns the file's format. Local. */
  public Format format() {
    return session.container().format();
  }

  /** Looks up a group or variable by name or path, following soft links. Local. */
  public Optional<Node> find(String path) throws IOException {
    return session.shared(() -> session.find(path));
  }

  /** Returns the variable of a name or path. Local. */
  public Variable variable(String path) throws IOException {
    return session.shared(() -> session.variable(path));
  }

  /** Returns the group of a name or path. Local. */
  public Group group(String path) throws IOException {
    return session.shared(() -> session.group(path));
  }

  /** Returns the dimension of a name or path. Local. */
  public Dimension dimension(String path) throws IOException {
    return session.shared(() -> session.dimension(path));
  }

  /** Returns the names in a group, in creation order where the file keeps it. Local. */
  public List<Link> links(Group group) throws IOException {
    return session.shared(() -> session.container().links(session.group(group.path())));
  }

  /**
   * Returns every name in the file, each group's before those of the groups in it. A group with
   * several names is entered under the first only, so cycles end; soft links are not followed.
   * Local.
   */
  public List<Link> links() throws IOException {
    var all = new ArrayList<Link>();
    var entered = new HashSet<Long>(List.of(session.container().rootId()));
    var waiting = new ArrayDeque<Link>();
    List<Link> names = links(Group.ROOT);
    while (true) {
      all.addAll(names);
      List<Link> groups =
          names.stream()
              .filter(link -> link.kind() == Link.Kind.GROUP && entered.add(link.objectId()))
              .toList();
      groups.reversed().forEach(waiting::push);
      if (waiting.isEmpty()) {
        return all;
      }
      Link next = waiting.pop();
      try {
        names = links(new Group(next.path()));
      } catch (HyperslabException e) {
        names =
            List.of(
                new Link(next.path(), Link.Kind.UNREADABLE, next.objectId(), Causes.describe(e)));
      }
    }
  }

  /** Returns the variables in one group. Local. */
  public List<Variable> variables(Group group) throws IOException {
    return variablesAmong(links(group));
  }

  /** Returns the variables in every group. Local. */
  public List<Variable> variables() throws IOException {
    return variablesAmong(links());
  }

  private List<Variable> variablesAmong(List<Link> links) throws IOException {
    var variables = new ArrayList<Variable>();
    for (Link link : links) {
      if (link.kind() == Link.Kind.VARIABLE) {
        variables.add(variable(link.path()));
      }
    }
    return variables;
  }

  /** Returns the named dimensions that a group defines. Local. */
  public List<Dimension> dimensions(Group group) throws IOException {
    return session.shared(() -> session.container().dimensions(session.group(group.path())));
  }

  /** Returns the named types that a group defines. Local. */
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    return session.shared(() -> session.container().types(session.group(group.path())));
  }

  /**
   * Returns the attributes of a variable or group; {@link Group#ROOT} has the global ones. Local.
   */
  public List<Attribute> attributes(Node owner) throws IOException {
    return session.shared(() -> session.container().attributes(session.resolve(owner)));
  }

  /** Looks up an attribute. Local. */
  public Optional<Attribute> attribute(Node owner, String name) throws IOException {
    return session.shared(() -> session.container().attribute(session.resolve(owner), name));
  }

  /**
   * Returns the text of an attribute that must be there. Local.
   *
   * @param owner the path of a variable or group; "/" has the global attributes
   * @throws IllegalStateException if it holds anything but one text
   */
  public String textAttribute(String owner, String name) throws IOException {
    return session.shared(() -> session.attribute(node(owner), name)).text();
  }

  /**
   * Returns the text of an attribute, or {@code otherwise} if there is none of that name. Local.
   */
  public String textAttribute(String owner, String name, String otherwise) throws IOException {
    return attribute(node(owner), name).map(Attribute::text).orElse(otherwise);
  }

  /**
   * Returns the number of an attribute that must be there. Local.
   *
   * @throws IllegalStateException if it holds anything but one number
   */
  public double numberAttribute(String owner, String name) throws IOException {
    return oneNumber(session.shared(() -> session.attribute(node(owner), name)));
  }

  /**
   * Returns the number of an attribute, or {@code otherwise} if there is none of that name. Local.
   */
  public double numberAttribute(String owner, String name, double otherwise) throws IOException {
    return attribute(node(owner), name).map(Contents::oneNumber).orElse(otherwise);
  }

  private Node node(String path) throws IOException {
    Node found = find(path).orElse(null);
    return found == null ? variable(path) : found;
  }

  private static double oneNumber(Attribute attribute) {
    Numbers numbers = attribute.numbers();
    if (numbers.count() != 1) {
      throw new IllegalStateException(
          "attribute '%s' holds %s numbers, not one".formatted(attribute.name(), numbers.count()));
    }
    return numbers.getDouble(0);
  }

  /**
   * Returns the value that marks unwritten elements: the variable's own, or netCDF's default.
   * Local.
   */
  public Optional<Values> fillValue(Variable variable) throws IOException {
    return session.shared(() -> session.container().fillValue(session.variable(variable.path())));
  }

  /** Returns a variable's current shape. Local. */
  public Shape shape(Variable variable) throws IOException {
    return session.shared(() -> session.container().shape(session.variable(variable.path())));
  }

  /**
   * Returns the bytes that a variable's elements take in the file, after any filters. It visits
   * every chunk's index entry. The text of strings is not counted, nor chunks that await a commit.
   * Local.
   */
  public long storedBytes(Variable variable) throws IOException {
    try (Session.Entry _ = session.enter(session.disk().isWritable())) {
      return session.container().tiles(session.variable(variable.path())).storedBytes();
    }
  }

  /** Returns the current length of a named dimension. Local. */
  public long length(Dimension dimension) throws IOException {
    return session.shared(() -> session.container().length(session.dimension(dimension.path())));
  }

  /**
   * Returns the length of the root group's unlimited dimension, or 0 if it has none. In a writer,
   * that includes records not yet committed. Local.
   *
   * @throws IllegalStateException if there are several; ask for the {@link #length} of one
   */
  public long recordCount() throws IOException {
    List<Dimension> unlimited =
        dimensions(Group.ROOT).stream().filter(Dimension::isUnlimited).toList();
    if (unlimited.size() > 1) {
      throw new IllegalStateException(path() + " has several record dimensions: " + unlimited);
    }
    return unlimited.isEmpty() ? 0 : length(unlimited.getFirst());
  }

  /**
   * Returns the region of one whole record: an index on the first axis, and all of the others.
   * Local.
   */
  public Region record(Variable variable, long index) throws IOException {
    List<Dimension> axes = session.requests().own(variable).dimensions();
    long[] counts = new long[axes.size()];
    for (int axis = 1; axis < counts.length; axis++) {
      Dimension along = axes.get(axis);
      counts[axis] =
          along.isUnlimited() ? shape(variable).length(axis) : along.fixedLength().orElseThrow();
    }
    if (counts.length == 0) {
      throw new IllegalArgumentException(variable + " is a scalar, which has no records");
    }
    long[] start = new long[counts.length];
    start[0] = index;
    counts[0] = 1;
    return Region.of(start, counts);
  }

  /**
   * Returns the groups, dimensions, variables and attributes, from which a file of any format can
   * be created. For links, named types and stored forms, see {@link #exactSchema()}. Local.
   */
  public Schema schema() throws IOException {
    var schema = Schema.builder();
    var nodes = new ArrayList<Node>(List.of(Group.ROOT));
    for (Link link : links()) {
      if (link.kind() == Link.Kind.GROUP) {
        nodes.add(schema.group(link.path()));
      } else if (link.kind() == Link.Kind.VARIABLE) {
        nodes.add(schema.add(variable(link.path())));
      }
    }
    for (Node node : nodes) {
      if (node instanceof Group group) {
        dimensions(group).forEach(schema::add);
      }
      attributes(node).forEach(attribute -> schema.attribute(node, attribute));
    }
    return schema.build();
  }

  /**
   * Returns the definitions from which an equal file of this format can be created: with links,
   * named types, stored forms and the user block. Plain HDF5 is given as it is stored, so its
   * dimension scales are variables with attributes. An HDF5 or netCDF-4 file must be open
   * read-only. Local.
   *
   * @throws UnsupportedFeatureException naming what no schema can state
   */
  public Schema exactSchema() throws IOException {
    var problems = new ArrayList<String>();
    Schema schema = exactSchema((path, reason) -> problems.add("'" + path + "': " + reason));
    if (!problems.isEmpty()) {
      String more = problems.size() == 1 ? "" : "; and " + (problems.size() - 1) + " more";
      throw new UnsupportedFeatureException(
          path() + ": no schema can state " + problems.getFirst() + more);
    }
    return schema;
  }

  /**
   * As {@link #exactSchema()}, but goes on without what no schema can state. Local.
   *
   * @param leftOut hears each such path, or "path:attribute", and the reason
   */
  public Schema exactSchema(BiConsumer<String, String> leftOut) throws IOException {
    Optional<Schema> exact = session.shared(() -> session.container().exactSchema(leftOut));
    return exact.isPresent() ? exact.get() : schema();
  }

  /**
   * Returns how HDF5 or netCDF-4 stores a variable: its byte order, named type and the like. Local.
   */
  public StoredForm storedForm(Variable variable) throws IOException {
    return session.shared(() -> session.container().storedForm(session.variable(variable.path())));
  }

  /** Tells whether this is a netCDF-4 file that keeps to the classic model. Local. */
  public boolean isClassicModel() throws IOException {
    return session.shared(() -> session.container().isClassicModel());
  }

  /** Returns the size of the file's metadata, without the room reserved after it. Local. */
  public long headerBytes() {
    return session.container().headerBytes();
  }

  /**
   * Returns the bytes that this rank has written, metadata included. It works after close. Local.
   */
  public long bytesWritten() {
    return session.disk().bytesWritten();
  }

  /**
   * Returns the off-heap memory that this rank holds for the file, less mappings; 0 once closed.
   * Local.
   */
  public long offHeapBytes() {
    return session.staged().heldBytes() + session.disk().offHeapBytes();
  }

  /** Returns an upper bound on {@link #offHeapBytes} so far. It works after close. Local. */
  public long peakOffHeapBytes() {
    return session.staged().peakBytes() + session.disk().peakOffHeapBytes();
  }

  /**
   * Returns the hints in effect, and through {@link Hints#unknown} those that nothing read. Local.
   */
  @SuppressWarnings("deprecation") // It is deprecated only for users.
  public Hints hints() {
    Hints inEffect = session.disk().hintsInEffect();
    for (var hint : session.container().hints().entrySet()) {
      inEffect = inEffect.with(hint.getKey(), hint.getValue());
    }
    var foreign = new HashSet<>(session.disk().hints().asMap().keySet());
    foreign.removeIf(key -> session.driver().hintKeys().contains(key) || !Drivers.readHint(key));
    return inEffect.withUnknown(foreign);
  }
}
