package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.convert.Coding;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The netCDF attribute conventions that turn stored numbers into physical values, and back. The
 * rules are listed in docs/decoding.md.
 */
final class Decoding {
  private final Variable variable;
  private final CodingAttributes attributes;
  private final StoredScale stored;
  private final boolean packed;
  private final double scale;
  private final double offset;
  final Coding coding;

  /** The keys of the values that stand for none. The first is the one that is written. */
  private final long[] missing;

  /** Whether the variable names a value for missing data, and does not just have the default. */
  private final boolean declaresMissing;

  /** One end of the valid range: an attribute's name, its numbers, and which of them. */
  private record Limit(String name, Numbers numbers, int index) {
    double value() {
      return numbers.getDouble(index);
    }
  }

  Decoding(Contents file, Variable given) throws IOException {
    variable = file.variable(given.path());
    attributes = new CodingAttributes(file, variable);
    Primitive own = numberOf(variable);
    Numbers factor = attributes.factor("scale_factor");
    Numbers shift = attributes.factor("add_offset");
    scale = factor == null ? 1 : factor.getDouble(0);
    offset = shift == null ? 0 : shift.getDouble(0);
    packed = scale != 1 || offset != 0;
    Limit lower = limit("valid_min", 0);
    Limit upper = limit("valid_max", 1);
    stored = new StoredScale(isUnsigned(own, lower, upper) ? unsigned(own) : own, own);
    // A negative scale turns a range in physical units round.
    boolean turned = scale < 0 && (isPhysical(own, lower) || isPhysical(own, upper));
    long least = key(turned ? upper : lower, false);
    long greatest = key(turned ? lower : upper, true);
    if (least > greatest && upper != null) {
      throw attributes.fault(upper.name, "leaves no value valid");
    }
    long[] declared =
        LongStream.concat(marked(Attribute.FILL_VALUE), marked("missing_value")).toArray();
    declaresMissing = declared.length > 0;
    // Bytes have too few values to spare one, and plain HDF5 has no default.
    boolean hasDefault =
        own.sizeBytes() > 1
            && stored.type() == own
            && !file.format().id().equals("hdf5")
            && attributes.numbers(Attribute.FILL_VALUE) == null;
    Numbers fill = hasDefault ? DefaultFill.of(own).orElse(null) : null;
    missing =
        LongStream.concat(
                LongStream.of(declared),
                fill == null ? LongStream.empty() : stored.matching(fill, 0))
            .toArray();
    coding = new Coding(stored.type(), scale, offset, least, greatest, missing);
  }

  /** Fills an array with a region's physical values. */
  double[] read(ArrayReader file, Region region, double[] values) throws IOException {
    MemorySegment bits = MemorySegment.ofArray(values);
    file.read(variable, region, stored.stored().over(bits, 0, values.length));
    // The stored values lie at the array's start, so going down overwrites none too early.
    for (int i = values.length - 1; i >= 0; i--) {
      double value = Elements.getDouble(stored.type(), bits, i);
      values[i] =
          !coding.isValid(stored.key(bits, i))
              ? Double.NaN
              : packed ? value * scale + offset : value;
    }
    return values;
  }

  /** Returns the stored numbers that {@link #read} would turn into the nearest to these values. */
  Slab encode(double[] values) throws RangeException {
    Primitive type = stored.stored();
    var bits =
        MemorySegment.ofArray(new long[(int) Math.ceilDiv(values.length * type.sizeBytes(), 8)]);
    boolean floating = Elements.isFloating(type);
    for (int i = 0; i < values.length; i++) {
      if (Double.isNaN(values[i]) && (declaresMissing || !floating)) {
        if (missing.length == 0) {
          throw refusal(i, values[i], "but no _FillValue or missing_value can stand for it");
        }
        stored.setKey(bits, i, missing[0]);
        continue;
      }
      double number = packed ? (values[i] - offset) / scale : values[i];
      number = floating ? number : Math.rint(number);
      if (!stored.holds(number) || Double.isFinite(number) != Double.isFinite(values[i])) {
        throw refusal(i, values[i], "whose code " + number + " does not fit " + stored.type());
      }
      stored.set(bits, i, number);
      if (!Double.isNaN(number) && !coding.isValid(stored.key(bits, i))) {
        throw refusal(i, values[i], "whose code " + number + " would be read as missing");
      }
    }
    return type.over(bits, 0, values.length);
  }

  private RangeException refusal(int index, double value, String why) {
    return new RangeException(
        "variable '%s': element %s is %s, %s".formatted(variable.path(), index, value, why));
  }

  private LongStream marked(String name) throws IOException {
    Numbers markers = attributes.numbers(name);
    return markers == null
        ? LongStream.empty()
        : IntStream.range(0, markers.count())
            .boxed()
            .flatMapToLong(i -> stored.matching(markers, i));
  }

  private @Nullable Limit limit(String name, int end) throws IOException {
    Numbers range = attributes.numbers("valid_range");
    if (range != null && range.count() == 2) {
      return new Limit("valid_range", range, end);
    }
    Numbers own = attributes.numbers(name);
    return own == null ? null : new Limit(name, own, 0);
  }

  private long key(@Nullable Limit limit, boolean upper) {
    if (limit == null) {
      return stored.nearest(Double.NaN, upper);
    }
    return isPhysical(stored.stored(), limit) && !spansUnsigned(stored.stored(), limit)
        ? stored.nearest((limit.value() - offset) / scale, upper)
        : stored.limit(limit.numbers, limit.index, upper);
  }

  /** Many packed files give their range in physical units, which shows in its type. */
  private boolean isPhysical(Primitive own, @Nullable Limit limit) {
    return packed
        && limit != null
        && CodingAttributes.isFloating(limit.numbers)
        && !Elements.isFloating(own);
  }

  /** A range of just 0 to 255 on bytes tells of their bits, whatever its type. */
  private static boolean spansUnsigned(Primitive own, Limit limit) {
    return own.sizeBytes() == 1
        && limit.numbers.count() == 2
        && limit.numbers.getDouble(0) == 0
        && limit.numbers.getDouble(1) == 255;
  }

  private boolean isUnsigned(Primitive own, @Nullable Limit lower, @Nullable Limit upper)
      throws IOException {
    if (!StoredScale.isSigned(own)) {
      return false;
    }
    Boolean declared = attributes.unsigned();
    if (declared != null || lower == null || upper == null) {
      return Boolean.TRUE.equals(declared);
    }
    double end = Math.scalb(1.0, Byte.SIZE * (int) own.sizeBytes());
    return own != Primitive.INT64
        && (!isPhysical(own, upper) || spansUnsigned(own, upper))
        && lower.value() >= 0
        && upper.value() >= end / 2
        && upper.value() < end;
  }

  private static Primitive unsigned(Primitive signed) {
    return Primitive.valueOf("U" + signed.name());
  }

  private static Primitive numberOf(Variable variable) {
    if (variable.type() instanceof ValueType.Opaque wide && wide.isFloat()) {
      return Primitive.FLOAT64;
    }
    return variable
        .type()
        .primitive()
        .filter(type -> type != Primitive.CHAR)
        .orElseThrow(() ->
            new IllegalArgumentException(
                "variable '%s' holds %s, not numbers; use readStrings or readValues"
                    .formatted(variable.path(), variable.type())));
  }
}
