package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Alias;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The checks on a schema that hold for every format. */
final class Definitions {
  private Definitions() {}

  /** Returns a hash of all that {@link #describe} shows, by which ranks compare their schemas. */
  static long hash(Schema schema) {
    long hash = 0;
    for (Group group : schema.groups()) {
      hash = Vote.hash(hash, group.path());
    }
    for (Dimension dimension : schema.dimensions()) {
      hash = hash(hash, dimension);
    }
    for (Variable variable : schema.variables()) {
      hash = Vote.hash(Vote.hash(hash, variable.path()), variable.type().toString());
      hash = Vote.hash(hash, variable.encoding().toString());
      for (Dimension dimension : variable.dimensions()) {
        hash = hash(hash, dimension);
      }
    }
    for (var owner : schema.attributes().entrySet()) {
      hash = Vote.hash(hash, owner.getKey());
      for (Attribute attribute : owner.getValue()) {
        hash = hash(hash, attribute);
      }
    }
    return Vote.hash(hash, Vote.hash(details(schema)));
  }

  /** Returns a line for each thing that only HDF5 and netCDF-4 store. */
  private static List<String> details(Schema schema) {
    var lines = new ArrayList<String>();
    for (var type : schema.types().entrySet()) {
      lines.add("type " + type);
    }
    for (Alias alias : schema.aliases()) {
      lines.add("link " + alias);
    }
    var paths = new ArrayList<>(schema.paths());
    paths.add(Group.ROOT.path());
    for (String path : paths) {
      if (schema.storedForm(path).isPresent()) {
        lines.add("form of " + path + " " + schema.storedForm(path).get());
      }
    }
    for (var owner : schema.attributes().entrySet()) {
      for (Attribute attribute : owner.getValue()) {
        Optional<StoredForm> form = schema.storedForm(owner.getKey(), attribute.name());
        if (form.isPresent()) {
          lines.add("form of " + owner.getKey() + ":" + attribute.name() + " " + form.get());
        }
      }
    }
    if (schema.isClassicModel()) {
      lines.add("classic model");
    }
    byte[] userBlock = schema.userBlock();
    if (userBlock.length > 0) {
      lines.add("user block with the hash " + Arrays.hashCode(userBlock));
    }
    return lines;
  }

  private static long hash(long seed, Dimension dimension) {
    return Vote.hash(Vote.hash(seed, dimension.path()), dimension.fixedLength().orElse(-1));
  }

  private static long hash(long seed, Attribute attribute) {
    long hash = Vote.hash(Vote.hash(seed, attribute.name()), attribute.type().toString());
    for (int axis = 0; axis < attribute.shape().rank(); axis++) {
      hash = Vote.hash(hash, attribute.shape().length(axis));
    }
    // The hash code of numbers follows from their bytes alone.
    return attribute.values() instanceof Numbers numbers
        ? Vote.hash(hash, numbers.hashCode())
        : Vote.hash(hash, attribute.values().toString());
  }

  /** Returns one line for each definition, to name where schemas differ. */
  static List<String> describe(Schema schema) {
    var lines = new ArrayList<String>();
    for (Group group : schema.groups()) {
      lines.add("group " + group.path());
    }
    for (Dimension dimension : schema.dimensions()) {
      lines.add("dimension " + dimension);
    }
    for (Variable variable : schema.variables()) {
      lines.add("variable " + variable + " (" + variable.encoding() + ")");
    }
    for (var owner : schema.attributes().entrySet()) {
      for (Attribute attribute : owner.getValue()) {
        boolean isText = attribute.type().primitive().orElse(null) == Primitive.CHAR;
        Object values = isText ? '"' + attribute.text() + '"' : attribute.values();
        lines.add(
            "attribute %s:%s = %s (%s %s)"
                .formatted(
                    owner.getKey(), attribute.name(), values, attribute.type(), attribute.shape()));
      }
    }
    lines.addAll(details(schema));
    return lines;
  }

  /** Requires that the schema defines only new things, and refers only to things that exist. */
  static void requireAddable(Schema schema, @Nullable Catalog file) throws IOException {
    if (file != null
        && (schema.userBlock().length > 0 || (schema.isClassicModel() && !file.isClassicModel()))) {
      throw new IllegalArgumentException(
          "only a new file can take a user block or the classic model");
    }
    var nodes = new HashSet<String>(List.of(Group.ROOT.path()));
    for (Group group : schema.groups()) {
      require(!(find(file, group.path()) instanceof Variable), group.path(), "is a variable");
      nodes.add(group.path());
    }
    var dimensions = new HashMap<String, Dimension>();
    for (Dimension dimension : schema.dimensions()) {
      require(dimension(file, dimension) == null, dimension.path(), "is already a dimension");
      dimensions.put(dimension.path(), dimension);
    }
    for (Variable variable : schema.variables()) {
      require(find(file, variable.path()) == null, variable.path(), "already exists");
      nodes.add(variable.path());
      for (Dimension axis : variable.dimensions()) {
        Dimension defined = axis.isAnonymous() ? axis : dimensions.get(axis.path());
        defined = defined == null ? dimension(file, axis) : defined;
        if (defined == null || !defined.fixedLength().equals(axis.fixedLength())) {
          throw new IllegalArgumentException(
              "variable '%s' uses dimension %s, which is %s"
                  .formatted(variable.path(), axis, defined == null ? "not defined" : defined));
        }
      }
    }
    nodes.addAll(schema.types().keySet());
    for (String owner : schema.attributes().keySet()) {
      boolean exists = nodes.contains(owner) || find(file, owner) != null;
      require(exists, owner, "has attributes but is not defined");
    }
  }

  /** Requires that a file has the schema's variables, with their types and dimensions. */
  static void requireHeld(Schema schema, Catalog file, Path path) throws IOException {
    for (Variable wanted : schema.variables()) {
      Node found = find(file, wanted.path());
      if (!(found instanceof Variable held) || !matches(wanted, held)) {
        throw new HyperslabException(
            "%s holds %s where the schema has %s"
                .formatted(path, found == null ? "nothing" : found, wanted));
      }
    }
  }

  private static boolean matches(Variable wanted, Variable held) {
    boolean same =
        (wanted.type().equals(held.type()) || spelled(wanted.type()).equals(spelled(held.type())))
            && wanted.rank() == held.rank();
    for (int axis = 0; same && axis < held.rank(); axis++) {
      Dimension mine = wanted.dimensions().get(axis);
      Dimension theirs = held.dimensions().get(axis);
      // Plain HDF5 does not keep the names of axes.
      same =
          mine.fixedLength().equals(theirs.fixedLength())
              && (theirs.isAnonymous() || mine.path().equals(theirs.path()));
    }
    return same;
  }

  /** Returns a compound as netCDF-4 stores it, where a string member is an array of characters. */
  private static ValueType spelled(ValueType type) {
    if (!(type instanceof ValueType.Compound compound)) {
      return type;
    }
    var members = new ArrayList<ValueType.Member>();
    for (ValueType.Member member : compound.members()) {
      ValueType inner =
          member.type() instanceof ValueType.FixedArray array ? array.element() : member.type();
      boolean isText =
          inner instanceof ValueType.FixedString || inner.equals(ValueType.of(Primitive.CHAR));
      ValueType own =
          isText
              ? new ValueType.FixedString((int) member.type().datatype().orElseThrow().sizeBytes())
              : spelled(member.type());
      members.add(new ValueType.Member(member.name(), member.offsetBytes(), own));
    }
    return new ValueType.Compound(members, compound.sizeBytes());
  }

  private static @Nullable Node find(@Nullable Catalog file, String path) throws IOException {
    return file == null ? null : file.find(path).orElse(null);
  }

  private static @Nullable Dimension dimension(@Nullable Catalog file, Dimension dimension)
      throws IOException {
    Optional<Dimension> found = file == null ? Optional.empty() : file.dimension(dimension.path());
    return found.orElse(null);
  }

  private static void require(boolean holds, String path, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException("'" + path + "' " + otherwise);
    }
  }
}
