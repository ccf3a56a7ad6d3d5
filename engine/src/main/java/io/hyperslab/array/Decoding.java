package io.hyperslab.array;

import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** The netCDF attribute conventions that turn stored numbers into physical values. */
final class Decoding {
  private final Primitive stored;
  private final Map<String, Attribute> attributes = new HashMap<>();

  /** What a negative number gains when its bits are read as unsigned, or else 0. */
  private final double wrap;

  private final double[] missing;

  Decoding(Primitive stored, List<Attribute> all, Optional<Values> fill) {
    this.stored = stored;
    all.forEach(attribute -> attributes.put(attribute.name(), attribute));
    boolean signed =
        switch (stored) {
          case INT8, INT16, INT32, INT64 -> true;
          default -> false;
        };
    Attribute flag = attributes.get("_Unsigned");
    boolean unsigned = signed && flag != null && flag.text().equalsIgnoreCase("true");
    wrap = unsigned ? Math.scalb(1.0, Byte.SIZE * (int) stored.sizeBytes()) : 0;
    // Bytes have too few values to spare one, so only a declared fill value masks them.
    boolean masksFill =
        (stored.sizeBytes() > 1 && !unsigned) || attributes.containsKey(Attribute.FILL_VALUE);
    double[] fills =
        masksFill && fill.orElse(null) instanceof Numbers value ? value.toDoubles() : new double[0];
    missing =
        DoubleStream.concat(
                Arrays.stream(fills).map(this::asStored), Arrays.stream(limits("missing_value")))
            .toArray();
  }

  void apply(double[] values) {
    double[] range = limits("valid_range");
    double least =
        range.length == 2 ? range[0] : first(limits("valid_min"), Double.NEGATIVE_INFINITY);
    double greatest =
        range.length == 2 ? range[1] : first(limits("valid_max"), Double.POSITIVE_INFINITY);
    double scale = first(factor("scale_factor"), 1);
    double offset = first(factor("add_offset"), 0);
    for (int i = 0; i < values.length; i++) {
      double value = asStored(values[i]);
      boolean valid = value >= least && value <= greatest;
      for (double marker : missing) {
        valid &= value != marker;
      }
      values[i] = valid ? value * scale + offset : Double.NaN;
    }
  }

  private double asStored(double value) {
    if (stored == Primitive.FLOAT32) {
      return (float) value; // A double attribute such as 1e20 must match its float.
    }
    return value < 0 ? value + wrap : value;
  }

  /** Returns an attribute that is compared with stored values; one of text is ignored. */
  private double[] limits(String name) {
    Attribute attribute = attributes.get(name);
    if (attribute == null
        || !(attribute.values() instanceof Numbers numbers)
        || numbers.primitive() == Primitive.CHAR
        || isPhysicalRange(name, numbers)) {
      return new double[0];
    }
    return Arrays.stream(numbers.toDoubles()).map(this::asStored).toArray();
  }

  /** Many packed files give their range in physical units, which shows in its type. */
  private boolean isPhysicalRange(String name, Numbers numbers) {
    return name.startsWith("valid_")
        && Elements.isFloating(numbers.primitive())
        && !Elements.isFloating(stored)
        && (attributes.containsKey("scale_factor") || attributes.containsKey("add_offset"));
  }

  private double[] factor(String name) {
    Attribute attribute = attributes.get(name);
    return attribute == null ? new double[0] : attribute.numbers().toDoubles();
  }

  private static double first(double[] values, double otherwise) {
    return values.length == 0 ? otherwise : values[0];
  }
}
