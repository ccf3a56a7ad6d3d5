package io.hyperslab.bench.cdf5;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;

/** The checkpoint's variables, and one rank's cube of them. */
final class Checkpoint {
  static final int SCALARS = 5;
  static final int FIXED = 5;
  static final int FIELDS = FIXED + 10;
  static final int RECORDS = 2;

  private final long edge;
  private final Shape global;
  private final Region cube;

  Checkpoint(Communicator world, long edge) {
    this.edge = edge;
    Shape grid = Shape.evenGrid(world.size(), 3);
    global = Shape.of(edge * grid.length(0), edge * grid.length(1), edge * grid.length(2));
    cube = global.block(grid, world.rank());
  }

  Shape global() {
    return global;
  }

  Shape local() {
    return cube.shape();
  }

  long cubeBytes() {
    return cube.elementCount() * Integer.BYTES;
  }

  /** Returns the bytes of all ranks' fields, which bandwidth counts. */
  long fieldBytes() {
    return global.elementCount() * Integer.BYTES * (FIXED + RECORDS * (FIELDS - FIXED));
  }

  static String scalarName(int index) {
    return "scalar_var_" + index;
  }

  static String fieldName(int field) {
    return field < FIXED ? "fix_var_" + field : "rec_var_" + (field - FIXED);
  }

  /** Returns the first field in a record's batch: the fixed ones go with record 0. */
  static int firstField(int record) {
    return record == 0 ? 0 : FIXED;
  }

  Region region(int field, int record) {
    return field < FIXED
        ? cube
        : Region.at(record, cube.start(0), cube.start(1), cube.start(2)).sized(1, edge, edge, edge);
  }

  Schema schema() {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension z = schema.dimension("z", global.length(0));
    Dimension y = schema.dimension("y", global.length(1));
    Dimension x = schema.dimension("x", global.length(2));
    for (int index = 0; index < SCALARS; index++) {
      schema.variable(scalarName(index), INT32);
    }
    for (int field = 0; field < FIELDS; field++) {
      if (field < FIXED) {
        schema.variable(fieldName(field), INT32, z, y, x);
      } else {
        schema.variable(fieldName(field), INT32, time, z, y, x);
      }
    }
    return schema.build();
  }
}
