package io.hyperslab.spark.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.ValueType;
import java.math.BigDecimal;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;

/** The type that Spark has for each of ours. */
final class Types {
  private static final int UINT64_DIGITS = 20;
  private static final ValueType BOOL = ValueType.bool();

  private Types() {}

  static DataType of(ValueType type) {
    return switch (type) {
      case ValueType.Atomic(Primitive number) -> of(number);
      case ValueType.BitField(Primitive base) -> of(base);
      case ValueType.Enumeration _ ->
          type.equals(BOOL) ? DataTypes.BooleanType : DataTypes.StringType;
      case ValueType.FixedString _, ValueType.VariableString _, ValueType.Reference _ ->
          DataTypes.StringType;
      case ValueType.Opaque opaque ->
          opaque.isFloat() ? DataTypes.DoubleType : DataTypes.BinaryType;
      case ValueType.Sequence(ValueType element) -> DataTypes.createArrayType(of(element));
      case ValueType.FixedArray(Shape _, ValueType element) ->
          DataTypes.createArrayType(of(element));
      case ValueType.Compound compound ->
          DataTypes.createStructType(
              compound.members().stream()
                  .map(
                      member -> DataTypes.createStructField(member.name(), of(member.type()), true))
                  .toList());
      case ValueType.Unsupported(String description) ->
          throw new IllegalArgumentException("no column can hold " + description);
    };
  }

  private static DataType of(Primitive number) {
    return switch (number) {
      case INT8 -> DataTypes.ByteType;
      case INT16, UINT8, CHAR, BYTE -> DataTypes.ShortType;
      case INT32, UINT16 -> DataTypes.IntegerType;
      case INT64, UINT32 -> DataTypes.LongType;
      case UINT64 -> DataTypes.createDecimalType(UINT64_DIGITS, 0);
      case FLOAT16, FLOAT32 -> DataTypes.FloatType;
      case FLOAT64 -> DataTypes.DoubleType;
    };
  }

  /** Sets a row of a vector that has the Spark type of an integer or an enumeration. */
  static void putInteger(ValueType type, long value, WritableColumnVector target, int row) {
    if (type instanceof ValueType.Enumeration labels) {
      if (target.dataType().equals(DataTypes.BooleanType)) {
        target.putBoolean(row, value != 0);
      } else {
        target.putByteArray(row, label(labels, value).getBytes(UTF_8));
      }
      return;
    }
    switch (type.primitive().orElseThrow()) {
      case INT8 -> target.putByte(row, (byte) value);
      case INT16, UINT8, CHAR, BYTE -> target.putShort(row, (short) value);
      case INT32, UINT16 -> target.putInt(row, (int) value);
      case UINT64 ->
          target.putDecimal(
              row, Decimal.apply(new BigDecimal(Long.toUnsignedString(value))), UINT64_DIGITS);
      default -> target.putLong(row, value);
    }
  }

  private static String label(ValueType.Enumeration labels, long value) {
    for (var constant : labels.constants().entrySet()) {
      if (constant.getValue() == value) {
        return constant.getKey();
      }
    }
    return Long.toString(value);
  }
}
