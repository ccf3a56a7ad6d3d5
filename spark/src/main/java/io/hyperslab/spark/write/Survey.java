package io.hyperslab.spark.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.unsafe.types.UTF8String;

/** What the first pass learns: each dimension's values, and each column's longest string. */
@DefaultSerializer(JavaSerializer.class) // Kryo, if a session uses it, cannot handle records.
final class Survey implements Serializable {
  /** Every task holds all coordinates. */
  static final int MOST_VALUES = 2_000_000;

  private static final long serialVersionUID = 1L;

  private final Field[] fields;
  private final ArrayList<HashSet<Object>> values = new ArrayList<>();
  private final int[] widths;

  private Survey(Field[] fields, int rank) {
    this.fields = fields;
    widths = new int[fields.length];
    for (int axis = 0; axis < rank; axis++) {
      values.add(new HashSet<>());
    }
  }

  /** Runs a job over rows whose first columns are the dimensions. */
  static Survey of(Dataset<Row> rows, int rank) {
    var needed = new ArrayList<Column>();
    for (int i = 0; i < rows.schema().size(); i++) {
      Field field = Field.of(rows.schema(), i);
      boolean isNeeded = i < rank || field.kind() == Field.Kind.STRING;
      needed.add(isNeeded ? Export.column(field.name()) : functions.lit(0));
    }
    Dataset<Row> narrow = rows.select(needed.toArray(Column[]::new));
    Field[] fields = new Field[needed.size()];
    Arrays.setAll(fields, i -> Field.of(narrow.schema(), i));
    return Export.internal(narrow)
        .mapPartitions(part -> List.of(new Survey(fields, rank).add(part)).iterator())
        .fold(new Survey(fields, rank), Survey::add);
  }

  private Survey add(Iterator<InternalRow> rows) {
    var last = new Object[values.size()];
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      for (int axis = 0; axis < last.length; axis++) {
        Object key = fields[axis].key(row);
        if (!key.equals(last[axis])) {
          last[axis] = key instanceof UTF8String text ? text.copy() : key;
          add(axis, last[axis]);
        }
      }
      for (int i = 0; i < fields.length; i++) {
        if (fields[i].kind() == Field.Kind.STRING && !row.isNullAt(i)) {
          widths[i] = Math.max(widths[i], row.getUTF8String(i).numBytes());
        }
      }
    }
    return this;
  }

  private Survey add(Survey other) {
    for (int axis = 0; axis < values.size(); axis++) {
      for (Object key : other.values.get(axis)) {
        add(axis, key);
      }
    }
    Arrays.setAll(widths, i -> Math.max(widths[i], other.widths[i]));
    return this;
  }

  private void add(int axis, Object key) {
    if (values.get(axis).add(key)) {
      String name = fields[axis].name();
      if (key instanceof Double number && number.isNaN()) {
        throw new IllegalArgumentException("the dimension '" + name + "' is NaN in a row");
      }
      if (values.get(axis).size() > MOST_VALUES) {
        throw new IllegalArgumentException(
            "the dimension '%s' has over %s different values".formatted(name, MOST_VALUES));
      }
    }
  }

  /** Returns a dimension's keys, ascending. */
  Object[] coordinate(int axis) {
    return values.get(axis).stream().sorted().toArray();
  }

  /** Returns the bytes that a column's strings need; at least one. */
  int width(int ordinal) {
    return Math.max(1, widths[ordinal]);
  }
}
