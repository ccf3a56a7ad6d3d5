package io.hyperslab.spark.read;

import static java.util.Objects.requireNonNull;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Elements of any type, by way of the heap.
 *
 * @param member the member of compounds to read, or null for whole elements
 */
record ValueColumn(ArrayFile file, Variable variable, @Nullable String member, ValueType element)
    implements Column {
  /** Describes a member as {@code readMember} gives it, with a string for a row of characters. */
  static ValueColumn of(ArrayFile file, Variable variable, ValueType.Member member) {
    ValueType type = member.type();
    if (type instanceof ValueType.FixedArray(Shape shape, ValueType item)
        && (item.equals(new ValueType.FixedString(1))
            || item.equals(ValueType.of(Primitive.CHAR)))) {
      Shape rows = Shape.of(Arrays.copyOf(shape.lengths(), shape.rank() - 1));
      var text = new ValueType.VariableString();
      type = rows.rank() == 0 ? text : new ValueType.FixedArray(rows, text);
    }
    return new ValueColumn(file, variable, member.name(), type);
  }

  @Override
  public DataType type() {
    return Types.of(element);
  }

  @Override
  public void read(Region region, WritableColumnVector target) throws IOException {
    Values values =
        member == null
            ? file.readValues(variable, region)
            : file.readMember(variable, region, member);
    append(element, values, (int) region.elementCount(), target);
  }

  /** Adds all of some elements to a vector, and their parts to its children. */
  private static void append(ValueType type, Values values, int count, WritableColumnVector target)
      throws IOException {
    target.reserveAdditional(count);
    int first = target.getElementsAppended();
    target.addElementsAppended(count);
    if (type instanceof ValueType.FixedArray(Shape shape, ValueType item)) {
      int length = (int) shape.elementCount();
      for (int i = 0; i < count; i++) {
        target.putArray(first + i, target.arrayData().getElementsAppended() + i * length, length);
      }
      append(item, values, Math.multiplyExact(count, length), target.arrayData());
    } else if (type instanceof ValueType.Sequence(ValueType item)) {
      for (int i = 0; i < count; i++) {
        Values list = ((Values.Sequences) values).items().get(i);
        int length = count(item, list);
        target.putArray(first + i, target.arrayData().getElementsAppended(), length);
        append(item, list, length, target.arrayData());
      }
    } else if (type instanceof ValueType.Compound compound) {
      int child = 0;
      for (ValueType.Member each : compound.members()) {
        append(each.type(), column(values, each), count, target.getChild(child++));
      }
    } else if (values instanceof Values.Texts texts) {
      for (int i = 0; i < count; i++) {
        target.putByteArray(first + i, texts.bytes(i));
      }
    } else {
      put(type, (Numbers) values, count, target, first);
    }
  }

  private static void put(
      ValueType type, Numbers numbers, int count, WritableColumnVector target, int first)
      throws IOException {
    if (type instanceof ValueType.Opaque opaque) {
      if (opaque.isFloat()) {
        target.putDoubles(first, count, opaque.toDoubles(numbers), 0);
        return;
      }
      byte[] bytes = numbers.bits().toArray(ValueLayout.JAVA_BYTE);
      for (int i = 0; i < count; i++) {
        target.putByteArray(first + i, bytes, i * opaque.sizeBytes(), opaque.sizeBytes());
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      switch (numbers.primitive()) {
        case FLOAT16, FLOAT32 -> target.putFloat(first + i, (float) numbers.getDouble(i));
        case FLOAT64 -> target.putDouble(first + i, numbers.getDouble(i));
        default ->
            Types.putInteger(
                type, Elements.getLong(numbers.primitive(), numbers.bits(), i), target, first + i);
      }
    }
  }

  private static Values column(Values records, ValueType.Member member) {
    return requireNonNull(((Values.Records) records).columns().get(member.name()));
  }

  private static int count(ValueType type, Values values) {
    return switch (type) {
      case ValueType.FixedArray(Shape shape, ValueType item) ->
          count(item, values) / (int) shape.elementCount();
      case ValueType.Compound compound ->
          count(
              compound.members().getFirst().type(), column(values, compound.members().getFirst()));
      case ValueType.Opaque opaque -> ((Numbers) values).count() / opaque.sizeBytes();
      case ValueType.Sequence _ -> ((Values.Sequences) values).items().size();
      default ->
          values instanceof Values.Texts texts
              ? texts.strings().size()
              : ((Numbers) values).count();
    };
  }
}
