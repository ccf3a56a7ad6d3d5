package io.hyperslab.spark.write;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.format.DefaultFill;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.spark.files.Options;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The file that some rows make: its schema, its coordinates, and the layout for the tasks. */
final class Definition {
  private static final long MICROS = 1_000_000;

  final Layout layout;
  final Schema.Builder schema = Schema.builder();
  private final Map<Variable, Slab> coordinates = new LinkedHashMap<>();
  private final Survey survey;

  /** Takes columns of which the first {@code rank} are dimensions. */
  Definition(StructType columns, int rank, Survey survey, Storage storage, Options options) {
    this.survey = survey;
    Field[] axes = new Field[rank];
    Object[][] keys = new Object[rank][];
    var dimensions = new ArrayList<Dimension>();
    for (int axis = 0; axis < rank; axis++) {
      axes[axis] = Field.of(columns, axis);
      keys[axis] = survey.coordinate(axis);
      if (keys[axis].length == 0) {
        throw new IllegalArgumentException(
            "the DataFrame has no rows, so there is no grid to write");
      }
      dimensions.add(schema.dimension(axes[axis].name(), keys[axis].length));
    }
    for (int axis = 0; axis < rank; axis++) {
      addCoordinate(axes[axis], dimensions.get(axis), keys[axis]);
    }
    List<Field> data =
        IntStream.range(rank, columns.size()).mapToObj(i -> Field.of(columns, i)).toList();
    Shape block =
        storage.block(Layout.shapeOf(keys), Math.max(1, data.stream().mapToInt(this::width).sum()));
    var stores = new ArrayList<Store>();
    for (Field field : data) {
      long[] chunk = block.lengths();
      if (field.kind() == Field.Kind.STRING) {
        chunk = Arrays.copyOf(chunk, rank + 1);
        chunk[rank] = width(field);
      }
      Variable variable = add(field, dimensions, storage.encoding(Shape.of(chunk)), "microseconds");
      stores.add(new Store(field, variable, width(field), addFill(field, variable, options)));
    }
    layout = new Layout(axes, keys, block, stores.toArray(Store[]::new));
  }

  private int width(Field field) {
    return field.kind() == Field.Kind.STRING
        ? survey.width(field.ordinal())
        : (int) field.kind().stored.sizeBytes();
  }

  private Variable add(Field field, List<Dimension> dimensions, Encoding encoding, String unit) {
    var axes = new ArrayList<>(dimensions);
    if (field.kind() == Field.Kind.STRING) {
      axes.add(schema.dimension(field.name() + "_length", width(field)));
    }
    Variable variable =
        schema.add(new Variable(field.name(), ValueType.of(field.kind().stored), axes, encoding));
    Metadata metadata = field.column().metadata();
    for (String name : Options.DESCRIPTIONS) {
      if (metadata.contains(name)) {
        schema.attribute(variable, name, metadata.getString(name));
      }
    }
    if (field.isTime()) {
      schema.attribute(variable, "units", field.units(unit).toString());
      schema.attribute(variable, "calendar", field.units(unit).calendar().toString());
    } else if (field.kind() == Field.Kind.STRING) {
      schema.attribute(variable, "_Encoding", "utf-8");
    }
    return variable;
  }

  private void addCoordinate(Field field, Dimension dimension, Object[] keys) {
    long[] bits = new long[field.kind() == Field.Kind.STRING ? 0 : keys.length];
    Arrays.setAll(
        bits,
        i ->
            switch (field.kind()) {
              case FLOAT -> Float.floatToRawIntBits(((Double) keys[i]).floatValue());
              case DOUBLE -> Double.doubleToRawLongBits((Double) keys[i]);
              case MODEL_TIME -> field.micros(keys[i].toString());
              default -> (Long) keys[i];
            });
    for (int i = 1; field.kind() == Field.Kind.MODEL_TIME && i < bits.length; i++) {
      if (bits[i - 1] >= bits[i]) {
        throw new IllegalArgumentException(
            "the dates %s and %s of '%s' do not sort as their texts do"
                .formatted(keys[i - 1], keys[i], field.name()));
      }
    }
    // More tools know seconds than microseconds.
    boolean inSeconds = field.isTime() && Arrays.stream(bits).allMatch(time -> time % MICROS == 0);
    Variable variable =
        add(field, List.of(dimension), Encoding.defaults(), inSeconds ? "seconds" : "microseconds");
    var store = new Store(field, variable, width(field), 0);
    byte[] bytes = new byte[Math.multiplyExact(keys.length, store.width())];
    ByteBuffer target = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    for (int i = 0; i < keys.length; i++) {
      if (field.kind() == Field.Kind.STRING) {
        store.put((UTF8String) keys[i], target);
      } else {
        store.put(inSeconds ? bits[i] / MICROS : bits[i], target);
      }
    }
    coordinates.put(variable, store.slab(bytes));
  }

  /** Defines the value that stands for null, and returns its bits. */
  private long addFill(Field field, Variable variable, Options options) {
    if (field.kind() == Field.Kind.STRING) {
      return 0;
    }
    String key = "fillValue." + field.name();
    Optional<String> given = options.get(key);
    try {
      if (field.isFloating()) {
        double fill = given.map(Double::parseDouble).orElse(Double.NaN);
        schema.fillValue(variable, fill);
        return field.kind() == Field.Kind.FLOAT
            ? Float.floatToRawIntBits((float) fill)
            : Double.doubleToRawLongBits(fill);
      }
      long fill =
          given
              .map(Long::parseLong)
              .orElse(DefaultFill.of(field.kind().stored).orElseThrow().getLong(0));
      schema.fillValue(variable, fill);
      return fill;
    } catch (IllegalArgumentException _) {
      throw options.refusal(key, "a number of the column's type");
    }
  }

  void writeCoordinates(ArrayFile file) throws IOException {
    for (var coordinate : coordinates.entrySet()) {
      file.write(coordinate.getKey(), coordinate.getValue());
    }
  }
}
