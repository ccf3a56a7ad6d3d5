package io.hyperslab.spark.read;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.spark.files.Input;
import io.hyperslab.spark.files.Options;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An open file as a table: a column for each dimension, and then those of the variables. */
final class Grid {
  /** The axis of a column that has a value for each cell. */
  static final int CELLS = -1;

  /** The axis of a column that has one value for the whole file. */
  static final int FILE = -2;

  /**
   * One column.
   *
   * @param axis the only axis along which it varies, or {@link #CELLS} or {@link #FILE}
   * @param variable what a column of cells reads
   */
  record Field(StructField spark, int axis, Column column, @Nullable Variable variable) {}

  final Shape shape;
  final List<Field> fields = new ArrayList<>();
  private final ArrayFile file;
  private final boolean isRaw;

  Grid(ArrayFile file, Input input, Options options) throws IOException {
    this.file = file;
    isRaw = options.flag("raw", false);
    List<Variable> variables = Choice.of(file, options);
    List<Dimension> axes = Choice.axes(variables.getFirst());
    shape = Shape.of(Arrays.copyOf(file.shape(variables.getFirst()).lengths(), axes.size()));
    for (int axis = 0; axis < axes.size(); axis++) {
      Dimension dimension = axes.get(axis);
      if (dimension.isAnonymous()) {
        add("dim_" + axis, Metadata.empty(), axis, new Column.Index(), null);
      } else if (file.find(dimension.path()).orElse(null) instanceof Variable coordinate
          && Choice.isCoordinate(coordinate)) {
        add(coordinate, axis);
      } else {
        add(dimension.name(), Metadata.empty(), axis, new Column.Index(), null);
      }
    }
    for (Variable variable : variables) {
      if (variable.type() instanceof ValueType.Compound compound) {
        for (ValueType.Member member : compound.members()) {
          String name =
              variables.size() == 1 ? member.name() : variable.name() + "_" + member.name();
          add(name, Metadata.empty(), CELLS, ValueColumn.of(file, variable, member), variable);
        }
      } else if (!Choice.isCoordinate(variable)) {
        add(variable, CELLS);
      }
    }
    for (String name : options.get("fileColumn").stream().toList()) {
      add(name, Metadata.empty(), FILE, new Column.Constant(input.toString()), null);
    }
  }

  private void add(Variable variable, int axis) throws IOException {
    Column column;
    if (Choice.isCharacters(variable)) {
      long width = variable.rank() == 0 ? 1 : file.shape(variable).length(variable.rank() - 1);
      column = new Column.Characters(file, variable, width);
    } else if (variable.type().primitive().isPresent()
        || (variable.type() instanceof ValueType.Opaque wide && wide.isFloat())) {
      column = new NumberColumn(file, variable, isRaw);
    } else {
      column = new ValueColumn(file, variable, null, variable.type());
    }
    add(variable.name(), metadata(variable, column), axis, column, variable);
  }

  /** Spark takes names that differ only in case for the same, so a later one gets a number. */
  private void add(
      String name, Metadata metadata, int axis, Column column, @Nullable Variable variable) {
    String free = name;
    for (int number = 2; isTaken(free); number++) {
      free = name + "_" + number;
    }
    fields.add(
        new Field(new StructField(free, column.type(), true, metadata), axis, column, variable));
  }

  private boolean isTaken(String name) {
    return fields.stream().anyMatch(field -> field.spark.name().equalsIgnoreCase(name));
  }

  /** Keeps only what is true of the column: raw numbers and dates are not in the file's units. */
  private Metadata metadata(Variable variable, Column column) throws IOException {
    var metadata = new MetadataBuilder();
    TimeUnits time = column instanceof NumberColumn numbers ? numbers.time() : null;
    for (String name : isRaw ? List.<String>of() : Options.DESCRIPTIONS) {
      Attribute attribute = file.attribute(variable, name).orElse(null);
      boolean isSpent = time != null && (name.equals("units") || name.equals("calendar"));
      if (attribute != null && isText(attribute) && !isSpent) {
        metadata.putString(name, attribute.text());
      }
    }
    if (time != null && column.type().equals(DataTypes.StringType)) {
      metadata.putString("calendar", time.calendar().toString());
    }
    return metadata.build();
  }

  private static boolean isText(Attribute attribute) {
    return attribute.values() instanceof Values.Texts texts
        ? texts.strings().size() == 1
        : attribute.type().primitive().orElse(null) == Primitive.CHAR;
  }

  StructType schema() {
    return DataTypes.createStructType(fields.stream().map(Field::spark).toList());
  }

  /** Returns this file's columns for those of a query, which must have the same types. */
  List<Field> select(StructType wanted) throws HyperslabException {
    var selected = new ArrayList<Field>();
    for (StructField each : wanted.fields()) {
      Field own =
          fields.stream()
              .filter(field -> field.spark.name().equalsIgnoreCase(each.name()))
              .findFirst()
              .orElse(null);
      if (own == null || !own.spark.dataType().sameType(each.dataType())) {
        throw new HyperslabException(
            "%s does not have the DataFrame's column %s; it has %s"
                .formatted(file.path(), each.toDDL(), schema().toDDL()));
      }
      selected.add(own);
    }
    return selected;
  }
}
