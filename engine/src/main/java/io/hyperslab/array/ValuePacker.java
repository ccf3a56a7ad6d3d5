package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Turns {@link Values} into the packed stream of a variable's elements. */
final class ValuePacker {
  private final Variable variable;

  private ValuePacker(Variable variable) {
    this.variable = variable;
  }

  /** Packs values of a type that has a {@link ValueType#datatype}. */
  static Slab pack(Variable variable, Region region, Values values) throws RangeException {
    Regions.requireFits(variable, region);
    var packer = new ValuePacker(variable);
    if (Strings.isCharacters(variable) && values instanceof Values.Texts) {
      List<String> rows = packer.strings(values, Strings.rows(region));
      return Slab.of(Strings.join(rows, Strings.width(region), variable));
    }
    return Slab.of(packer.pack(variable.type(), values, region.elementCount()));
  }

  /** Checks the region, and the count of values, of a type that has no fixed size. */
  static void check(Variable variable, Region region, Values values) {
    Regions.requireFits(variable, region);
    var packer = new ValuePacker(variable);
    if (variable.type() instanceof ValueType.VariableString
        || variable.type() instanceof ValueType.Reference) {
      packer.strings(values, region.elementCount());
    } else if (values instanceof Values.Sequences(List<Values> items)) {
      packer.requireCount(items.size(), region.elementCount());
    }
  }

  private MemorySegment pack(ValueType type, Values values, long count) throws RangeException {
    return switch (type) {
      case ValueType.FixedString(int width)
          when values instanceof Numbers characters && characters.primitive() == Primitive.CHAR ->
          numbers(Primitive.CHAR, values, count * width);
      case ValueType.FixedArray array
          when Strings.rowWidth(array) > 0 && values instanceof Values.Texts(List<String> rows) -> {
        long characters = count * array.shape().elementCount();
        int width = rows.size() == characters ? 1 : Strings.rowWidth(array);
        yield pack(new ValueType.FixedString(width), values, characters / width);
      }
      case ValueType.FixedString(int width) ->
          MemorySegment.ofArray(Strings.join(strings(values, count), width, variable));
      case ValueType.FixedArray array ->
          pack(array.element(), values, count * array.shape().elementCount());
      case ValueType.Opaque opaque -> numbers(Primitive.BYTE, values, count * opaque.sizeBytes());
      case ValueType.Compound compound -> records(compound, values, count);
      default -> numbers(type.primitive().orElseThrow(), values, count);
    };
  }

  private MemorySegment numbers(Primitive type, Values values, long count) throws RangeException {
    if (!(values instanceof Numbers numbers)) {
      throw mismatch("numbers");
    }
    requireCount(numbers.count(), count);
    return (numbers.primitive() == type ? numbers : numbers.as(type)).bits();
  }

  private List<String> strings(Values values, long count) {
    if (!(values instanceof Values.Texts(List<String> strings))) {
      throw mismatch("strings");
    }
    requireCount(strings.size(), count);
    return strings;
  }

  private MemorySegment records(ValueType.Compound type, Values values, long count)
      throws RangeException {
    if (!(values instanceof Values.Records records)) {
      throw mismatch("records");
    }
    long rowBytes = type.datatype().orElseThrow().sizeBytes();
    var rows = MemorySegment.ofArray(new byte[Math.toIntExact(count * rowBytes)]);
    long offsetBytes = 0;
    for (ValueType.Member member : type.members()) {
      Values column = records.columns().get(member.name());
      if (column == null) {
        throw mismatch("a column '" + member.name() + "'");
      }
      long memberBytes = member.type().datatype().orElseThrow().sizeBytes();
      Datatype places = Datatype.hvector(count, memberBytes, rowBytes, Primitive.BYTE);
      if (count > 0) {
        Slab.copy(Slab.of(pack(member.type(), column, count)), places.over(rows, offsetBytes, 1));
      }
      offsetBytes += memberBytes;
    }
    return rows;
  }

  private void requireCount(long given, long needed) {
    if (given != needed) {
      throw mismatch(needed + " values for this region, not " + given);
    }
  }

  private IllegalArgumentException mismatch(String needed) {
    return new IllegalArgumentException("variable '" + variable.path() + "' needs " + needed);
  }
}
