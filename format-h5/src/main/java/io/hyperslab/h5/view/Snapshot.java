package io.hyperslab.h5.view;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.disk.Limits;
import io.hyperslab.h5.message.AttributeMessage;
import io.hyperslab.h5.message.LinkMessage;
import io.hyperslab.h5.object.H5Object;
import io.hyperslab.h5.object.Hierarchy;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.internal.arrays.chunk.Cache;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A file's names, under its conventions, from one opening or refresh to the next. Objects are read
 * when they are first asked for. Any thread may call.
 */
final class Snapshot {
  private final Hierarchy file;
  private final Conventions view;
  private final Dimensions dimensions;
  private final Cache<String, OpenVariable> variables = new Cache<>(Limits.CACHE_BYTES);

  Snapshot(Hierarchy file, Conventions view) {
    this.file = file;
    this.view = view;
    dimensions = new Dimensions(file);
  }

  Hierarchy file() {
    return file;
  }

  Dimensions dimensions() {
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

  List<Link> links(Group group) throws IOException {
    var links = new ArrayList<Link>();
    H5Object parent = object(group);
    for (LinkMessage stored : parent.links().list()) {
      String path = group.resolve(stored.name());
      Link link =
          switch (stored.kind()) {
            case HARD -> hardLink(group, parent, stored);
            case SOFT -> new Link(path, Link.Kind.SOFT, -1, stored.target());
            case EXTERNAL -> new Link(path, Link.Kind.EXTERNAL, -1, stored.target());
            case USER_DEFINED -> new Link(path, Link.Kind.UNREADABLE, -1, stored.target());
          };
      if (link != null) {
        links.add(link);
      }
    }
    return links;
  }

  SequencedMap<String, ValueType> types(Group group) throws IOException {
    var types = new LinkedHashMap<String, ValueType>();
    for (LinkMessage link : object(group).links().list()) {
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

  /** Returns the attributes whose names pass a test, less the conventions' bookkeeping. */
  List<Attribute> attributes(Node owner, Predicate<String> wanted) throws IOException {
    H5Object object = object(owner);
    Predicate<String> hidden = _ -> false;
    if (owner instanceof Variable && view.hasDimensions()) {
      hidden = ScaleMarks.of(object)::hides;
    } else if (view == Conventions.NETCDF4) {
      hidden =
          name -> name.equals(Conventions.PROPERTIES) || name.equals(Conventions.CLASSIC_MODEL);
    }
    var decoder = new AttributeDecoder(object.source(), file.references(), view);
    var attributes = new ArrayList<Attribute>();
    for (AttributeMessage stored : object.attributes().list(wanted.and(hidden.negate()))) {
      attributes.add(decoder.decode(stored));
    }
    return attributes;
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

  private OpenVariable open(String path, H5Object object) throws IOException {
    var open = new OpenVariable(path, object, view, dimensions);
    variables.put(path, open, object.header().heapBytes() + open.dataset().type().heapBytes());
    return open;
  }

  private H5Object object(Node node) throws IOException {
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
    return view.hasDimensions()
        && object.kind() == H5Object.Kind.DATASET
        && ScaleMarks.of(object).isPlaceholder();
  }
}
