package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.CHAR;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.UINT8;

import io.hyperslab.pack.Region;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.util.stream.IntStream;

/** A small schema with a variable of each kind. */
final class Sample {
  private static final Schema.Builder BUILDER = Schema.builder();
  static final Dimension TIME = BUILDER.unlimited("time");
  static final Dimension Y = BUILDER.dimension("y", 4);
  static final Dimension X = BUILDER.dimension("x", 6);
  static final Variable COUNT = BUILDER.variable("count", INT32);
  static final Variable GRID = BUILDER.variable("grid", INT32, Y, X);
  static final Variable SMALL = BUILDER.variable("small", UINT8, X);
  static final Variable SERIES = BUILDER.variable("series", FLOAT64, TIME, X);
  static final Variable LABEL = BUILDER.variable("label", CHAR, TIME, X);
  static final Schema SCHEMA = BUILDER.fillValue(GRID, -1).fillValue(SERIES, -9.0).build();

  private Sample() {}

  static int[] ascending(int count) {
    return IntStream.range(0, count).toArray();
  }

  static Region records(long first, long count) {
    return Region.at(first, 0).sized(count, 6);
  }
}
