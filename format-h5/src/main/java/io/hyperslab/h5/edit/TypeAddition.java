package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.value.ValueTypes;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The named types of a {@link SchemaAddition}. In netCDF-4 every compound, enumeration, sequence
 * and opaque type needs a name, and must be linked before any type that holds it; those that the
 * schema does not name are named here after their first user.
 */
final class TypeAddition {
  private static final int LONGEST_STEM = 60;

  private final Model model;
  private final NetCdfRules rules;
  private final SchemaAddition addition;

  /** The first name of each type in a group. */
  private final Map<GroupNode, Map<ValueType, TypeNode>> known = new HashMap<>();

  private final Map<TypeNode, ValueType> unordered = new HashMap<>();
  private final Set<TypeNode> ordered = new LinkedHashSet<>();

  TypeAddition(Model model, NetCdfRules rules, SchemaAddition addition) {
    this.model = model;
    this.rules = rules;
    this.addition = addition;
  }

  /** Returns a type that the schema names. */
  TypeNode define(GroupNode folder, String path, ValueType given, @Nullable StoredForm form)
      throws IOException {
    ValueType type = rules.storable(path, given);
    if (model.netCdf && !NetCdfRules.isUserDefined(type)) {
      throw model.refusal(path, "only a compound, enumeration, sequence or opaque type has a name");
    }
    TypeNode node;
    try {
      node = new TypeNode(folder, path, ElementType.of(model, type, form), form);
    } catch (UnsupportedFeatureException e) {
      throw model.refusal(path, e);
    }
    if (model.netCdf) {
      in(folder).putIfAbsent(node.shown(), node);
      unordered.put(node, type);
    }
    return node;
  }

  /** Gives one of netCDF's new types its place, after those that it holds. */
  void order(TypeNode node) throws IOException {
    ValueType type = unordered.remove(node);
    if (type != null) {
      nameParts(node.folder(), node.name, type);
      ordered.add(node);
    }
  }

  /** Returns netCDF's new types, in the order in which they must be linked. */
  Set<TypeNode> ordered() {
    return ordered;
  }

  /**
   * Returns how a type is stored that needs a name, or whose form gives one.
   *
   * @param type as {@link NetCdfRules#storable} gave it
   * @param user the name of the variable or attribute
   */
  ElementType shared(GroupNode folder, String user, ValueType type, @Nullable StoredForm form)
      throws IOException {
    String path = form == null ? null : form.namedType().orElse(null);
    if (path == null) {
      return named(folder, user, type).shared();
    }
    if (!(addition.find(path) instanceof TypeNode node)) {
      throw new UnsupportedFeatureException(
          "its form names the type '" + path + "', which is none");
    }
    return node.shared().describing(type);
  }

  private TypeNode named(GroupNode folder, String user, ValueType type) throws IOException {
    ElementType stored = ElementType.of(model, type, null);
    ValueType shown = ValueTypes.of(stored.parsed());
    for (GroupNode above = folder; above != null; above = above.parent) {
      TypeNode found = in(above).get(shown);
      if (found != null) {
        order(found);
        return found;
      }
    }
    nameParts(folder, user, type);
    var node =
        new TypeNode(
            folder, freePath(folder, type.equals(ValueType.bool()) ? "bool" : user), stored, null);
    addition.claim(node);
    in(folder).put(shown, node);
    ordered.add(node);
    return node;
  }

  private void nameParts(GroupNode folder, String user, ValueType type) throws IOException {
    if (type instanceof ValueType.Compound compound) {
      for (ValueType.Member member : compound.members()) {
        ValueType part =
            member.type() instanceof ValueType.FixedArray array ? array.element() : member.type();
        if (NetCdfRules.isUserDefined(part)) {
          named(folder, member.name(), part);
        }
      }
    } else if (type instanceof ValueType.Sequence(ValueType element)
        && NetCdfRules.isUserDefined(element)) {
      named(folder, user + "_item", element);
    }
  }

  private String freePath(GroupNode folder, String user) throws IOException {
    int length = Math.min(LONGEST_STEM, user.codePointCount(0, user.length()));
    String stem = model.stored(user.substring(0, user.offsetByCodePoints(0, length)) + "_t");
    folder.prepareLinks();
    for (int number = 1; ; number++) {
      String name = number == 1 ? stem : stem + number;
      String path = folder.node().resolve(name);
      if (folder.link(name) == null && folder.axis(name) == null && !addition.defines(path)) {
        return path;
      }
    }
  }

  private Map<ValueType, TypeNode> in(GroupNode folder) throws IOException {
    Map<ValueType, TypeNode> types = known.get(folder);
    if (types == null) {
      types = new HashMap<>();
      for (TypeNode type : folder.types().values()) {
        types.putIfAbsent(type.shown(), type);
      }
      known.put(folder, types);
    }
    return types;
  }
}
