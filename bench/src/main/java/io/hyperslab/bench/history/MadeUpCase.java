package io.hyperslab.bench.history;

import static io.hyperslab.pack.Primitive.CHAR;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A seeded case with the counts of E3SM's atmosphere: 414 variables, 866 columns, 16 tasks. */
final class MadeUpCase {
  private static final long SEED = 866;
  private static final int TASKS = 16;
  private static final int COLUMNS = 866;
  private static final int LEVELS = 72;
  private static final int SURFACE_FIELDS = 321;
  private static final int LEVEL_FIELDS = 63;

  private final Schema.Builder schema = Schema.builder();
  private int variables;

  private MadeUpCase() {}

  static ModelCase of(Communicator world) {
    var random = new Random(SEED);
    List<Integer> columns = new ArrayList<>();
    for (int column = 0; column < COLUMNS; column++) {
      columns.add(column);
    }
    Collections.shuffle(columns, random);
    return new ModelCase(
        new MadeUpCase().template(random),
        List.of(
            map(world, Shape.of(COLUMNS), columns),
            map(world, Shape.of(LEVELS, COLUMNS), columns)));
  }

  /** Deals the columns out to the tasks, each of which holds its own a level at a time. */
  private static CellMap map(Communicator world, Shape shape, List<Integer> columns) {
    long[] runsOfTask = new long[TASKS];
    long[] offsets = new long[(int) shape.elementCount()];
    for (int task = 0, run = 0; task < TASKS; task++) {
      for (long row = 0; row < offsets.length; row += COLUMNS) {
        for (int dealt = task; dealt < COLUMNS; dealt += TASKS) {
          offsets[run++] = row + columns.get(dealt);
          runsOfTask[task]++;
        }
      }
    }
    long[] lengths = new long[offsets.length];
    Arrays.fill(lengths, 1);
    return CellMap.of(world, shape, runsOfTask, offsets, lengths);
  }

  private Schema template(Random random) {
    Dimension time = schema.unlimited("time");
    Dimension bounds = schema.dimension("nbnd", 2);
    Dimension chars = schema.dimension("chars", 8);
    Dimension level = schema.dimension("lev", LEVELS);
    Dimension between = schema.dimension("ilev", LEVELS + 1);
    Dimension column = schema.dimension("ncol", COLUMNS);
    schema.attribute(Group.ROOT, "title", "A made-up history file");
    add(3, FLOAT64, column);
    add(3, FLOAT64, level);
    add(3, FLOAT64, between);
    add(1, FLOAT64);
    add(5, INT32);
    add(7, FLOAT64, time);
    add(5, INT32, time);
    add(1, FLOAT64, time, bounds);
    add(2, CHAR, time, chars);
    List<Boolean> hasLevels = new ArrayList<>(Collections.nCopies(SURFACE_FIELDS, false));
    hasLevels.addAll(Collections.nCopies(LEVEL_FIELDS, true));
    Collections.shuffle(hasLevels, random);
    for (boolean levels : hasLevels) {
      add(
          1,
          FLOAT32,
          levels ? new Dimension[] {time, level, column} : new Dimension[] {time, column});
    }
    return schema.build();
  }

  private void add(int count, Primitive type, Dimension... axes) {
    for (int i = 0; i < count; i++) {
      Variable variable = schema.variable("field_" + variables++, type, axes);
      schema
          .attribute(variable, "units", "kg/m2/s")
          .attribute(
              variable, "long_name", "the made-up quantity that is called " + variable.name())
          .attribute(variable, "cell_methods", "time: mean");
    }
  }
}
