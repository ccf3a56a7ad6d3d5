package io.hyperslab.schema;

import io.hyperslab.RangeException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;

/**
 * Immutable definitions for a new file, or to add to an open one. An addition may use the file's
 * dimensions and set attributes on its groups and variables, so its cost follows its own size.
 */
@SuppressWarnings("serial") // Its collections are the JDK's, which can be serialised.
public final class Schema implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final String OWN_FORM = "";

  private final List<Group> groups;
  private final List<Dimension> dimensions;
  private final List<Variable> variables;
  private final SequencedMap<String, List<Attribute>> attributes;

  private final List<String> names;
  private final SequencedMap<String, ValueType> types;
  private final List<Alias> aliases;

  /** Under a path, and then under an attribute's name or {@link #OWN_FORM}. */
  private final Map<String, Map<String, StoredForm>> forms = new LinkedHashMap<>();

  private final byte[] userBlock;
  private final boolean isClassicModel;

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
    names = List.copyOf(builder.names);
    types = Collections.unmodifiableSequencedMap(new LinkedHashMap<>(builder.types));
    aliases = List.copyOf(builder.aliases.values());
    for (var owned : builder.forms.entrySet()) {
      forms.put(owned.getKey(), new LinkedHashMap<>(owned.getValue()));
    }
    userBlock = builder.userBlock;
    isClassicModel = builder.isClassicModel;
  }

  /** Starts an empty schema. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a schema that has all of this one's definitions. */
  public Builder toBuilder() {
    var builder = new Builder();
    builder.names.addAll(names);
    groups.forEach(group -> builder.nodes.put(group.path(), group));
    variables.forEach(variable -> builder.nodes.put(variable.path(), variable));
    dimensions.forEach(builder::add);
    builder.types.putAll(types);
    aliases.forEach(alias -> builder.aliases.put(alias.path(), alias));
    attributes.forEach((owner, list) -> list.forEach(each -> builder.put(owner, each)));
    forms.forEach((path, owned) -> builder.forms.put(path, new LinkedHashMap<>(owned)));
    builder.userBlock = userBlock;
    builder.isClassicModel = isClassicModel;
    return builder;
  }

  /** Returns the same definitions, with the encoding that a function picks for each variable. */
  public Schema withEncodings(Function<Variable, Encoding> encodings) {
    Builder builder = toBuilder();
    for (Variable each : variables) {
      builder.replace(
          new Variable(each.path(), each.type(), each.dimensions(), encodings.apply(each)));
    }
    return builder.build();
  }

  /** Returns the paths of all groups, variables, types and aliases, in the order of definition. */
  public List<String> paths() {
    return names;
  }

  /** Returns the named types under their paths, in the order of definition. */
  public SequencedMap<String, ValueType> types() {
    return types;
  }

  /** Returns the hard, soft and external links, in the order of definition. */
  public List<Alias> aliases() {
    return aliases;
  }

  /** Returns how the group, variable or named type at a path is stored, if that is stated. */
  public Optional<StoredForm> storedForm(String path) {
    return storedForm(path, OWN_FORM);
  }

  /** Returns how an attribute is stored, if that is stated. */
  public Optional<StoredForm> storedForm(String ownerPath, String attribute) {
    Map<String, StoredForm> owned = forms.get(Paths.absolute(ownerPath));
    return Optional.ofNullable(owned == null ? null : owned.get(attribute));
  }

  /** Returns a copy of the bytes that come before the file's own; mostly there are none. */
  public byte[] userBlock() {
    return userBlock.clone();
  }

  /** Tells whether a new netCDF-4 file keeps to the classic model. */
  public boolean isClassicModel() {
    return isClassicModel;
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

    private final Set<String> names = new LinkedHashSet<>();
    private final Map<String, ValueType> types = new LinkedHashMap<>();
    private final Map<String, Alias> aliases = new LinkedHashMap<>();
    private final Map<String, Map<String, StoredForm>> forms = new LinkedHashMap<>();
    private byte[] userBlock = {};
    private boolean isClassicModel;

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
        if (names.contains(step.path())) {
          throw new IllegalArgumentException(
              "'" + step.path() + "' is a link or type, not a group");
        }
        missing.add(step);
      }
      for (int i = missing.size() - 1; i >= 0; i--) {
        nodes.put(missing.get(i).path(), missing.get(i));
        names.add(missing.get(i).path());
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
      claim(variable.path());
      nodes.put(variable.path(), variable);
      return variable;
    }

    private void claim(String path) {
      group(Paths.parent(path).path());
      if (!names.add(path)) {
        throw new IllegalArgumentException("'" + path + "' is defined twice");
      }
    }

    /** Puts a variable in the place of its namesake, whose attributes and form it keeps. */
    public Variable replace(Variable variable) {
      if (!(nodes.get(variable.path()) instanceof Variable)) {
        throw new IllegalArgumentException(
            "'" + variable.path() + "' is no variable of the schema");
      }
      nodes.put(variable.path(), variable);
      return variable;
    }

    /** Takes back a variable, type or alias with its attributes, or a group with all in it. */
    public Builder remove(String path) {
      String top = Paths.named(path, "thing to remove");
      boolean isGroup = nodes.get(top) instanceof Group;
      for (Set<String> paths :
          List.of(
              names,
              nodes.keySet(),
              types.keySet(),
              aliases.keySet(),
              attributes.keySet(),
              forms.keySet())) {
        paths.remove(top);
        if (isGroup) {
          paths.removeIf(each -> each.startsWith(top + "/"));
        }
      }
      if (isGroup) {
        dimensions.keySet().removeIf(each -> each.startsWith(top + "/"));
      }
      return this;
    }

    /** Takes back an attribute. */
    public Builder removeAttribute(String ownerPath, String name) {
      for (var owners : List.of(attributes, forms)) {
        Map<String, ?> owned = owners.get(Paths.absolute(ownerPath));
        if (owned != null && !name.equals(OWN_FORM)) {
          owned.remove(name);
        }
      }
      return this;
    }

    /**
     * Gives a type a name, and returns the type. In netCDF-4, variables and attributes of an equal
     * type in that group and below have it. In HDF5 they ask for it: {@link
     * StoredForm#withNamedType}.
     */
    public <T extends ValueType> T type(String name, T type) {
      String path = Paths.named(name, "type");
      claim(path);
      types.put(path, type);
      return type;
    }

    /** Defines a link that was described elsewhere, such as in another file. */
    public Alias add(Alias alias) {
      claim(alias.path());
      aliases.put(alias.path(), alias);
      return alias;
    }

    /** Gives a group or variable a second name. */
    public Alias hardLink(String name, Node target) {
      return add(new Alias(name, Alias.Kind.HARD, "", target.path()));
    }

    /** Defines a name that stands for a path, which need not exist. */
    public Alias softLink(String name, String targetPath) {
      return add(new Alias(name, Alias.Kind.SOFT, "", targetPath));
    }

    /** Defines a name that stands for a path in another file, which is not opened. */
    public Alias externalLink(String name, String file, String targetPath) {
      return add(new Alias(name, Alias.Kind.EXTERNAL, file, targetPath));
    }

    /** States how the group, variable or named type that is defined at a path is stored. */
    public Builder storedForm(String path, StoredForm form) {
      String own = Paths.absolute(path);
      if (own.length() > 1 && !nodes.containsKey(own) && !types.containsKey(own)) {
        throw new IllegalArgumentException(
            "'" + own + "' is no group, variable or type of the schema");
      }
      forms.computeIfAbsent(own, _ -> new LinkedHashMap<>()).put(OWN_FORM, form);
      return this;
    }

    /**
     * Starts a new HDF5 or netCDF-4 file with bytes of the caller's own. Zeros pad them to a power
     * of two, and to at least 512.
     */
    public Builder userBlock(byte[] bytes) {
      userBlock = bytes.clone();
      return this;
    }

    /** Holds a new netCDF-4 file to the classic model: no groups, and the six classic types. */
    public Builder classicModel() {
      isClassicModel = true;
      return this;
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
      put(owner.path(), attribute);
      return this;
    }

    /** Sets an attribute of the group, variable or named type at a path, and how it is stored. */
    public Builder attribute(String ownerPath, Attribute attribute, StoredForm form) {
      String owner = Paths.absolute(ownerPath);
      put(owner, attribute);
      forms.computeIfAbsent(owner, _ -> new LinkedHashMap<>()).put(attribute.name(), form);
      return this;
    }

    private void put(String owner, Attribute attribute) {
      attributes
          .computeIfAbsent(owner, _ -> new LinkedHashMap<>())
          .put(attribute.name(), attribute);
      Map<String, StoredForm> stated = forms.get(owner);
      if (stated != null) {
        stated.remove(attribute.name());
      }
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
