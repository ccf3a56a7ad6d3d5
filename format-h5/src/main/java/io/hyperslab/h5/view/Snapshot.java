package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Cursor;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.h5.object.Dataset;
import io.hyperslab.h5.object.GroupListing;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.value.ValueDecoder;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file's names, under its conventions, from one opening or refresh to the next. Objects are read
 * when they are first asked for. A writer keeps the one that it opened, beneath its changes. Any
 * thread may call.
 */
public final class Snapshot {
  private final Hierarchy file;
  private final Conventions view;
  private final Dimensions dimensions;
  private final Cache<String, OpenVariable> variables = new Cache<>(Limits.CACHE_BYTES);

  /** Starts with nothing read. */
  public Snapshot(Hierarchy file, Conventions view) {
    this.file = file;
    this.view = view;
    dimensions = new Dimensions(file, view);
  }

  /** Returns the objects. */
  public Hierarchy file() {
    return file;
  }

  /** Returns the named dimensions. */
  public Dimensions dimensions() {
    return dimensions;
  }

  @Nullable Node find(String path) throws IOException {
    OpenVariable known = variables.get(path);
    if (known != null) {
      return known.variable();
    }
    H5Object object = resolve(path);
    if (object == null) {
      return null;
    }
    return switch (object.kind()) {
      case GROUP -> new Group(path);
      case DATASET -> open(path, object).variable();
      case TYPE -> null;
    };
  }

  OpenVariable variable(Variable variable) throws IOException {
    OpenVariable known = variables.get(variable.path());
    return known != null ? known : open(variable.path(), object(variable));
  }

  /** Returns a group's names, less those of named types and bare dimensions. */
  public List<Link> links(Group group) throws IOException {
    var links = new ArrayList<Link>();
    H5Object parent = object(group);
    for (LinkMessage stored : GroupListing.of(file, parent)) {
      Link link = link(group, parent, stored);
      if (link != null) {
        links.add(link);
      }
    }
    return links;
  }

  /** Returns one of {@link #links}, or null if that leaves it out. */
  public @Nullable Link link(Group group, H5Object parent, LinkMessage stored) throws IOException {
    String path = group.resolve(stored.name());
    return switch (stored.kind()) {
      case HARD -> hardLink(group, parent, stored);
      case SOFT -> new Link(path, Link.Kind.SOFT, -1, stored.target());
      case EXTERNAL -> new Link(path, Link.Kind.EXTERNAL, -1, stored.target());
      case USER_DEFINED -> new Link(path, Link.Kind.UNREADABLE, -1, stored.target());
    };
  }

  /** Returns a group's named types. */
  public SequencedMap<String, ValueType> types(Group group) throws IOException {
    var types = new LinkedHashMap<String, ValueType>();
    for (LinkMessage link : GroupListing.of(file, object(group))) {
      try {
        H5Object member = link.kind() == LinkMessage.Kind.HARD ? file.object(link.address()) : null;
        if (member != null && member.kind() == H5Object.Kind.TYPE) {
          types.put(link.name(), ValueTypes.of(member.datatype()));
        }
      } catch (CorruptFileException | UnsupportedFeatureException _) {
        // Its link is listed as unreadable.
      }
    }
    return types;
  }

  List<Attribute> attributes(Node owner) throws IOException {
    return attributes(object(owner));
  }

  Optional<Attribute> attribute(Node owner, String name) throws IOException {
    return attribute(object(owner), name);
  }

  /** Looks up an attribute that is no bookkeeping, through the index of names if there is one. */
  public Optional<Attribute> attribute(H5Object object, String name) throws IOException {
    AttributeMessage stored = Utf8.isStorable(name) ? object.attributes().find(name) : null;
    // Another writer's labels are not listed, but are there for those who ask.
    return stored == null || (view != Conventions.FOREIGN && hidden(object).test(name))
        ? Optional.empty()
        : Optional.of(
            new AttributeDecoder(object.source(), file.references(), view).decode(stored));
  }

  /** Returns an object's attributes, less the conventions' bookkeeping. */
  public List<Attribute> attributes(H5Object object) throws IOException {
    var decoder = new AttributeDecoder(object.source(), file.references(), view);
    var attributes = new ArrayList<Attribute>();
    for (AttributeMessage stored : object.attributes().list(hidden(object).negate())) {
      attributes.add(decoder.decode(stored));
    }
    return attributes;
  }

  /** Returns the test for the names of an object's attributes that are bookkeeping. */
  public Predicate<String> hidden(H5Object object) throws IOException {
    if (object.kind() == H5Object.Kind.DATASET) {
      return ScaleMarks.of(object, view)::hides;
    }
    return name ->
        view == Conventions.NETCDF4
            ? name.equals(Conventions.PROPERTIES) || name.equals(Conventions.CLASSIC_MODEL)
            : (view == Conventions.ADDED || view == Conventions.FOREIGN)
                && name.equals(NetCdfNames.OWN_AXES);
  }

  /** Returns the attribute that a message of an object holds. */
  public Attribute attribute(H5Object object, Cursor message) throws IOException {
    return new AttributeDecoder(object.source(), file.references(), view)
        .decode(object.attributes().read(message));
  }

  /** Returns the value that marks a variable's unwritten elements. */
  public Optional<Values> fillValue(H5Object object, Variable variable) throws IOException {
    Attribute declared = attribute(object, Attribute.FILL_VALUE).orElse(null);
    if (declared != null
        && declared.type().equals(variable.type())
        && declared.shape().elementCount() == 1) {
      return Optional.of(declared.values());
    }
    Dataset dataset = object.dataset();
    byte[] stored = dataset.fillBytes();
    Primitive primitive = variable.type().primitive().orElse(null);
    if (stored.length == 0) {
      return view == Conventions.NETCDF4 && primitive != null
          ? DefaultFill.of(primitive).map(Values.class::cast)
          : Optional.empty();
    }
    if (primitive == Primitive.CHAR) {
      return Optional.of(Numbers.of(primitive, MemorySegment.ofArray(stored)));
    }
    var decoder = new ValueDecoder(dataset.source(), file.references());
    return Optional.of(decoder.decode(dataset.type(), stored, 1));
  }

  /** Returns null for what the conventions show otherwise: named types and bare dimensions. */
  private @Nullable Link hardLink(Group group, H5Object parent, LinkMessage link)
      throws IOException {
    String name = link.name();
    long id = link.address();
    try {
      parent.requireIndexed(link);
      H5Object object = file.object(id);
      if (object.kind() == H5Object.Kind.GROUP) {
        return new Link(group.resolve(name), Link.Kind.GROUP, id, "");
      }
      if (object.kind() == H5Object.Kind.TYPE) {
        object.datatype();
        return null;
      }
      object.dataset();
      if (isPlaceholder(object)) {
        return null;
      }
      if (view.hasDimensions() && name.startsWith(ScaleMarks.NON_COORDINATE)) {
        String shown = name.substring(ScaleMarks.NON_COORDINATE.length());
        H5Object found = shown.isEmpty() ? null : resolve(group.resolve(shown));
        name = found != null && found.address() == id ? shown : name;
      }
      return new Link(group.resolve(name), Link.Kind.VARIABLE, id, "");
    } catch (CorruptFileException | UnsupportedFeatureException e) {
      return new Link(group.resolve(name), Link.Kind.UNREADABLE, id, Causes.describe(e));
    }
  }

  /** Returns a dataset as the variable at a path. */
  public OpenVariable describe(String path, H5Object object) throws IOException {
    return new OpenVariable(path, object, view, dimensions);
  }

  private OpenVariable open(String path, H5Object object) throws IOException {
    OpenVariable open = describe(path, object);
    variables.put(path, open, object.header().heapBytes() + open.dataset().type().heapBytes());
    return open;
  }

  H5Object object(Node node) throws IOException {
    H5Object object = resolve(node.path());
    if (object == null) {
      throw new HyperslabException(
          "%s: '%s' was removed while the file was open"
              .formatted(file.source().file().path(), node.path()));
    }
    return object;
  }

  private @Nullable H5Object resolve(String path) throws IOException {
    H5Object object = file.resolve(path);
    if (!view.hasDimensions() || (object != null && !isPlaceholder(object))) {
      return object;
    }
    var place = new Group(path);
    return file.resolve(place.parent().resolve(ScaleMarks.NON_COORDINATE + place.name()));
  }

  private boolean isPlaceholder(H5Object object) throws IOException {
    // Few datasets have that attribute, and the other marks cost reads of the global heap.
    return view.hasDimensions()
        && object.kind() == H5Object.Kind.DATASET
        && ScaleMarks.has(object, NetCdfNames.NAME, view)
        && ScaleMarks.of(object, view).isPlaceholder();
  }
}
