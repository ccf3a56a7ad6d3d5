package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.h5.message.NetCdfNames;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * What netCDF-4 cannot hold, and what its classic model, which netCDF-C enforces, cannot either.
 */
final class NetCdfRules {
  private static final String CLASSIC = "the file keeps to netCDF's classic model, which has ";

  private final Model model;
  private final boolean isClassic;

  NetCdfRules(Model model) {
    this.model = model;
    isClassic = model.isClassic();
  }

  void requireGroups(String what) throws UnsupportedFeatureException {
    if (isClassic) {
      throw model.refusal(what, CLASSIC + "no groups");
    }
  }

  void requireDimension(Dimension dimension, Collection<DimensionNode> added) throws IOException {
    if (isClassic && dimension.isUnlimited()) {
      var others = new ArrayList<>(model.root.axes());
      others.addAll(added);
      if (others.stream().anyMatch(axis -> axis.fixedLength.isEmpty())) {
        throw model.refusal(dimension.path(), CLASSIC + "one unlimited dimension");
      }
    }
  }

  void requireLinks(String what) throws UnsupportedFeatureException {
    if (model.netCdf) {
      throw model.refusal(what, "netCDF has no links");
    }
  }

  /** Tells whether netCDF has a type only under a name. */
  static boolean isUserDefined(ValueType type) {
    return !(type instanceof ValueType.Atomic)
        && (type instanceof ValueType.Compound
            || type instanceof ValueType.Enumeration
            || type instanceof ValueType.Sequence
            || type instanceof ValueType.Opaque);
  }

  /**
   * Tells whether an attribute may have a name that dimension scales use. netCDF-C hides it, and
   * minds it only on a scale.
   */
  static boolean isHarmlessLabel(ObjectNode owner, Attribute attribute) {
    if (owner instanceof DatasetNode dataset && !dataset.axes.isEmpty()) {
      DimensionNode first = dataset.axes.getFirst();
      if (first != null && first.folder.equals(dataset.parent) && first.name.equals(dataset.name)) {
        return false;
      }
    }
    boolean isText =
        AttributeForms.isText(attribute)
            || (attribute.values() instanceof Values.Texts(List<String> strings)
                && strings.size() == 1);
    return attribute.name().equals(NetCdfNames.NAME)
        || (attribute.name().equals(NetCdfNames.CLASS)
            && isText
            && !attribute.text().startsWith(NetCdfNames.SCALE));
  }

  /** Returns the type that a variable or attribute is stored with, or refuses. */
  ValueType storable(String what, ValueType type) throws UnsupportedFeatureException {
    Primitive stored = type instanceof ValueType.Atomic ? type.primitive().orElse(null) : null;
    if (isClassic
        && (stored == null || stored == Primitive.INT64 || stored.name().startsWith("U"))) {
      throw model.refusal(what, CLASSIC + "no " + type);
    }
    boolean isPlain =
        (stored != null && stored != Primitive.FLOAT16) || type instanceof ValueType.FixedString;
    return !model.netCdf || isPlain ? type : part(what, type);
  }

  private ValueType part(String what, ValueType type) throws UnsupportedFeatureException {
    return switch (type) {
      case ValueType.Atomic(Primitive stored) when stored != Primitive.FLOAT16 -> type;
      case ValueType.FixedString(int sizeBytes) when sizeBytes == 1 -> ValueType.of(Primitive.CHAR);
      case ValueType.VariableString _ -> type;
      case ValueType.Opaque opaque when !opaque.isFloat() -> type;
      case ValueType.Sequence(ValueType element) -> new ValueType.Sequence(part(what, element));
      case ValueType.Enumeration labels -> {
        for (String label : labels.constants().keySet()) {
          requireName(what, label);
        }
        yield type;
      }
      case ValueType.Compound compound -> {
        var members = new ArrayList<ValueType.Member>();
        for (ValueType.Member each : compound.members()) {
          requireName(what, each.name());
          members.add(
              new ValueType.Member(
                  each.name(), each.offsetBytes(), member(what, each.type(), new long[0])));
        }
        yield new ValueType.Compound(members, compound.sizeBytes());
      }
      default -> throw model.refusal(what, "netCDF has no " + type);
    };
  }

  /** Only a member can be an array. A string of fixed size becomes one of characters. */
  private ValueType member(String what, ValueType type, long[] outer)
      throws UnsupportedFeatureException {
    if (type instanceof ValueType.FixedArray(Shape shape, ValueType element)
        && outer.length == 0
        && shape.rank() > 0) {
      return member(what, element, shape.lengths());
    }
    if (type instanceof ValueType.FixedString(int sizeBytes) && sizeBytes > 1) {
      long[] lengths = Arrays.copyOf(outer, outer.length + 1);
      lengths[outer.length] = sizeBytes;
      return new ValueType.FixedArray(Shape.of(lengths), ValueType.of(Primitive.CHAR));
    }
    return outer.length == 0
        ? part(what, type)
        : new ValueType.FixedArray(Shape.of(outer), part(what, type));
  }

  private void requireName(String what, String name) throws UnsupportedFeatureException {
    if (!name.isEmpty()) {
      Names.require(model, what + "', whose type has the name '" + name, name);
    }
  }
}
