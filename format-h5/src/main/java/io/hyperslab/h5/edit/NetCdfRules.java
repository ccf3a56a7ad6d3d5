package io.hyperslab.h5.edit;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.ValueType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;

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

  void requireStorable(String what, ValueType type) throws UnsupportedFeatureException {
    Primitive stored = type instanceof ValueType.Atomic ? type.primitive().orElse(null) : null;
    boolean isText =
        type instanceof ValueType.VariableString || type instanceof ValueType.FixedString;
    if (model.netCdf && !isText && (stored == null || stored == Primitive.FLOAT16)) {
      throw model.refusal(
          what, "only netCDF's numbers, characters and strings are written, not " + type);
    }
    if (isClassic
        && (stored == null || stored == Primitive.INT64 || stored.name().startsWith("U"))) {
      throw model.refusal(what, CLASSIC + "no " + type);
    }
  }
}
