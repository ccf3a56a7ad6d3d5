package io.hyperslab.schema;

import io.hyperslab.RangeException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SequencedMap;

/**
 * Immutable definitions for a new file, or to add to an open one. An addition may use the file's
 * dimensions and set attributes on its groups and variables, so its cost follows its own size.
 */
public final class Schema {
  private final List<Group> groups;
  private final List<Dimension> dimensions;
  private final List<Variable> variables;
  private final SequencedMap<String, List<Attribute>> attributes;

  private Schema(Builder builder) {
    var nodes = new ArrayList<Group>();
    var arrays = new ArrayList<Variable>();
    for (Node node : builder.nodes.values()) {
      if (node instanceof Variable variable) {
        arrays.add(variable);
      } else {
        nodes.add((Group) node);
      }
    }
    groups = List.copyOf(nodes);
    variables = List.copyOf(arrays);
    dimensions = List.copyOf(builder.dimensions.values());
    var copy = new LinkedHashMap<String, List<Attribute>>();
    for (var named : builder.attributes.entrySet()) {
      copy.put(named.getKey(), List.copyOf(named.getValue().values()));
    }
    attributes = Collections.unmodifiableSequencedMap(copy);
  }

  /** Starts an empty schema. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns every group but the root, parents first. A file may already have some of them. */
  public List<Group> groups() {
    return groups;
  }

  /** Returns the dimensions, in the order of definition. */
  public List<Dimension> dimensions() {
    return dimensions;
  }

  /** Returns the variables, in the order of definition. */
  public List<Variable> variables() {
    return variables;
  }

  /** Returns the attributes under their owners' paths. They replace a file's of the same name. */
  public SequencedMap<String, List<Attribute>> attributes() {
    return attributes;
  }

  /** Returns the attributes of one group or variable, in the order of definition. */
  public List<Attribute> attributes(Node owner) {
    return attributes.getOrDefault(owner.path(), List.of());
  }

  /** Returns the definitions as CDL. */
  @Override
  public String toString() {
    return SchemaText.of(this);
  }

  /**
   * Collects definitions, on one thread. A name may be a path, such as "ocean/sst", whose groups
   * are then defined too.
   */
  public static final class Builder {
    private final Map<String, Node> nodes = new LinkedHashMap<>();
    private final Map<String, Dimension> dimensions = new LinkedHashMap<>();
    private final Map<String, Map<String, Attribute>> attributes = new LinkedHashMap<>();

    private Builder() {}

    /** Defines a group and those above it, unless they are defined already. */
    public Group group(String path) {
      var group = new Group(path);
      var missing = new ArrayList<Group>();
      for (Group step = group; step.path().length() > 1; step = step.parent()) {
        Node known = nodes.get(step.path());
        if (known instanceof Variable) {
          throw new IllegalArgumentException("'" + step.path() + "' is a variable, not a group");
        }
        if (known != null) {
          break;
        }
        missing.add(step);
      }
      for (int i = missing.size() - 1; i >= 0; i--) {
        nodes.put(missing.get(i).path(), missing.get(i));
      }
      return group;
    }

    /** Defines a dimension of fixed length. */
    public Dimension dimension(String name, long length) {
      return add(new Dimension(name, OptionalLong.of(length)));
    }

    /** Defines a dimension that grows as it is written. */
    public Dimension unlimited(String name) {
      return add(new Dimension(name, OptionalLong.empty()));
    }

    /** Defines a dimension that was described elsewhere, such as in another file. */
    public Dimension add(Dimension dimension) {
      if (dimension.isAnonymous()) {
        throw new IllegalArgumentException("a dimension needs a name");
      }
      group(dimension.parent().path());
      if (dimensions.putIfAbsent(dimension.path(), dimension) != null) {
        throw new IllegalArgumentException("dimension '" + dimension.path() + "' is defined twice");
      }
      return dimension;
    }

    /** Defines a variable that was described elsewhere, such as in another file. */
    public Variable add(Variable variable) {
      group(variable.parent().path());
      if (nodes.putIfAbsent(variable.path(), variable) != null) {
        throw new IllegalArgumentException("'" + variable.path() + "' is defined twice");
      }
      return variable;
    }

    /** Defines a variable of numbers or characters; with no dimensions, a scalar. */
    public Variable variable(String name, Primitive type, Dimension... axes) {
      return variable(name, type, Encoding.defaults(), axes);
    }

    /** Defines a variable of numbers or characters, with chunks or filters. */
    public Variable variable(String name, Primitive type, Encoding encoding, Dimension... axes) {
      return variable(name, ValueType.of(type), encoding, axes);
    }

    /** Defines a variable of any type. */
    public Variable variable(String name, ValueType type, Dimension... axes) {
      return variable(name, type, Encoding.defaults(), axes);
    }

    /** Defines a variable of any type, with chunks or filters. */
    public Variable variable(String name, ValueType type, Encoding encoding, Dimension... axes) {
      return add(new Variable(name, type, List.of(axes), encoding));
    }

    /** Defines an HDF5 dataset whose axes have no names. */
    public Variable variable(String name, Primitive type, Encoding encoding, Shape shape) {
      List<Dimension> axes = Arrays.stream(shape.lengths()).mapToObj(Dimension::anonymous).toList();
      return add(new Variable(name, ValueType.of(type), axes, encoding));
    }

    /** Sets an attribute; {@link Group#ROOT} owns the global ones. */
    public Builder attribute(Node owner, Attribute attribute) {
      if (owner instanceof Group) {
        group(owner.path());
      }
      attributes
          .computeIfAbsent(owner.path(), _ -> new LinkedHashMap<>())
          .put(attribute.name(), attribute);
      return this;
    }

    /** Sets a text attribute. */
    public Builder attribute(Node owner, String name, String text) {
      return attribute(owner, Attribute.of(name, text));
    }

    /** Sets an attribute of 32-bit integers. */
    public Builder attribute(Node owner, String name, int... values) {
      return attribute(owner, Attribute.of(name, values));
    }

    /** Sets an attribute of 64-bit integers. */
    public Builder attribute(Node owner, String name, long... values) {
      return attribute(owner, Attribute.of(name, values));
    }

    /** Sets an attribute of floats. */
    public Builder attribute(Node owner, String name, float... values) {
      return attribute(owner, Attribute.of(name, values));
    }

    /** Sets an attribute of doubles. */
    public Builder attribute(Node owner, String name, double... values) {
      return attribute(owner, Attribute.of(name, values));
    }

    /** Sets {@code _FillValue}, converted to the variable's type. */
    public Builder fillValue(Variable variable, double value) {
      return fillValue(variable, Numbers.of(Slab.of(new double[] {value})));
    }

    /** Sets {@code _FillValue} from an integer, converted to the variable's type. */
    public Builder fillValue(Variable variable, long value) {
      return fillValue(variable, Numbers.of(Slab.of(new long[] {value})));
    }

    private Builder fillValue(Variable variable, Numbers value) {
      Primitive type =
          variable
              .type()
              .primitive()
              .orElseThrow(() -> new IllegalArgumentException(variable + " holds no numbers"));
      try {
        return attribute(variable, Attribute.of(Attribute.FILL_VALUE, value.as(type)));
      } catch (RangeException e) {
        throw new IllegalArgumentException(
            "the fill value " + value + " does not fit " + variable, e);
      }
    }

    /** Returns what has been defined so far. */
    public Schema build() {
      return new Schema(this);
    }
  }
}
