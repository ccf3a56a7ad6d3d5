package io.hyperslab.tests.h5write;

import io.hyperslab.RangeException;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The naive twin of a dataset: a code from 1 to 99 for each element that was written. */
final class Expected {
  /** A compound with padding, whose members are not in the order of their offsets. */
  static final ValueType.Compound RECORD =
      new ValueType.Compound(
          List.of(
              new ValueType.Member("x", 8, ValueType.of(Primitive.FLOAT64)),
              new ValueType.Member("n", 0, ValueType.of(Primitive.INT16)),
              new ValueType.Member("tag", 16, new ValueType.FixedString(6))),
          24);

  final Variable variable;

  /** The code of unwritten elements; 0 stands for zeros and empty strings. */
  final int fill;

  long[] lengths;
  private final Map<List<Long>, Integer> codes = new HashMap<>();

  Expected(Variable variable, int fill) {
    this.variable = variable;
    this.fill = fill;
    lengths =
        variable.dimensions().stream().mapToLong(axis -> axis.fixedLength().orElse(0)).toArray();
  }

  void write(Region region, int[] values) {
    for (int i = 0; i < values.length; i++) {
      codes.put(index(region, i), values[i]);
    }
    if (values.length > 0) {
      Arrays.setAll(lengths, axis -> Math.max(lengths[axis], region.end(axis)));
    }
  }

  boolean isWritten() {
    return codes.size() == Shape.of(lengths).elementCount();
  }

  int[] codes() {
    Region whole = Shape.of(lengths).whole();
    return IntStream.range(0, (int) whole.elementCount())
        .map(i -> codes.getOrDefault(index(whole, i), fill))
        .toArray();
  }

  private static List<Long> index(Region region, long number) {
    Long[] index = new Long[region.rank()];
    long rest = number;
    for (int axis = region.rank() - 1; axis >= 0; axis--) {
      index[axis] = region.start(axis) + rest % region.count(axis) * region.stride(axis);
      rest /= region.count(axis);
    }
    return List.of(index);
  }

  static String text(int code) {
    return code == 0 ? "" : "µ" + code;
  }

  /** Returns the elements that codes stand for. */
  static Values values(ValueType type, int[] codes) throws RangeException {
    if (type instanceof ValueType.Compound compound) {
      var columns = new LinkedHashMap<String, Values>();
      for (ValueType.Member member : compound.members()) {
        columns.put(member.name(), values(member.type(), codes));
      }
      return new Values.Records(columns);
    }
    return type.primitive().isPresent()
        ? Numbers.of(Slab.of(codes)).as(type.primitive().get())
        : new Values.Texts(Arrays.stream(codes).mapToObj(Expected::text).toList());
  }
}
