package io.hyperslab.spark.write;

import io.hyperslab.pack.Primitive;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A column as it is stored.
 *
 * @param ordinal its place in a row
 * @param calendar of dates that are text, and otherwise empty
 */
record Field(StructField column, int ordinal, Kind kind, String calendar) implements Serializable {
  /** What a column holds. */
  enum Kind {
    BYTE(Primitive.INT8),
    SHORT(Primitive.INT16),
    INT(Primitive.INT32),
    LONG(Primitive.INT64),
    FLOAT(Primitive.FLOAT32),
    DOUBLE(Primitive.FLOAT64),
    TIMESTAMP(Primitive.INT64),
    MODEL_TIME(Primitive.INT64),
    STRING(Primitive.CHAR);

    final Primitive stored;

    Kind(Primitive stored) {
      this.stored = stored;
    }
  }

  static Field of(StructType schema, int ordinal) {
    StructField column = schema.fields()[ordinal];
    String calendar = "";
    Kind kind;
    if (column.dataType() instanceof StringType) {
      boolean isTime = column.metadata().contains("calendar");
      calendar = isTime ? column.metadata().getString("calendar") : "";
      kind = isTime ? Kind.MODEL_TIME : Kind.STRING;
    } else {
      kind =
          switch (column.dataType().typeName()) {
            case "byte" -> Kind.BYTE;
            case "short" -> Kind.SHORT;
            case "integer" -> Kind.INT;
            case "long" -> Kind.LONG;
            case "float" -> Kind.FLOAT;
            case "double" -> Kind.DOUBLE;
            case "timestamp" -> Kind.TIMESTAMP;
            default ->
                throw new IllegalArgumentException(
                    "the column %s cannot be written; cast it to a number, a time or a string"
                        .formatted(column.toDDL()));
          };
    }
    return new Field(column, ordinal, kind, calendar);
  }

  String name() {
    return column.name();
  }

  boolean isTime() {
    return kind == Kind.TIMESTAMP || kind == Kind.MODEL_TIME;
  }

  boolean isFloating() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  TimeUnits units(String unit) {
    return TimeUnits.parse(
        unit + " since 1970-01-01",
        calendar.isEmpty() ? CfCalendar.PROLEPTIC_GREGORIAN : CfCalendar.parse(calendar));
  }

  /** Returns the bits of a number, or the microseconds of a time. */
  long bits(InternalRow row) {
    return switch (kind) {
      case BYTE -> row.getByte(ordinal);
      case SHORT -> row.getShort(ordinal);
      case INT -> row.getInt(ordinal);
      case FLOAT -> Float.floatToRawIntBits(row.getFloat(ordinal));
      case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(ordinal));
      case MODEL_TIME -> micros(row.getUTF8String(ordinal).toString());
      default -> row.getLong(ordinal);
    };
  }

  long micros(String date) {
    TimeUnits units = units("microseconds");
    return units.exactValue(CfDate.parse(date, units.calendar())).longValue();
  }

  /**
   * Returns a coordinate as a Long, a Double or a UTF8String, which may lie in the row's memory.
   */
  Object key(InternalRow row) {
    if (row.isNullAt(ordinal)) {
      throw new IllegalArgumentException("the dimension '" + name() + "' is null in a row");
    }
    // Adding zero makes the two zeros one.
    return switch (kind) {
      case FLOAT -> Double.valueOf(row.getFloat(ordinal) + 0.0);
      case DOUBLE -> Double.valueOf(row.getDouble(ordinal) + 0.0);
      case STRING, MODEL_TIME -> row.getUTF8String(ordinal);
      default -> Long.valueOf(bits(row));
    };
  }

  /** Spells a key, for messages. */
  String show(Object key) {
    Object value =
        switch (kind) {
          case TIMESTAMP -> units("microseconds").date(((Long) key).longValue());
          case FLOAT -> ((Double) key).floatValue();
          default -> key;
        };
    return name() + "=" + value;
  }
}
