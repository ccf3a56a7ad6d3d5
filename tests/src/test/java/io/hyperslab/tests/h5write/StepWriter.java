package io.hyperslab.tests.h5write;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Commits steps until it is killed, and prints the number of each once it is committed. */
final class StepWriter {
  static final int ROW = 48;

  private StepWriter() {}

  static Schema schema() {
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", ROW);
    Encoding chunks = Encoding.defaults().withChunk(Shape.of(3, 20));
    schema.fillValue(schema.variable("plain", Primitive.INT32, chunks, time, x), -1);
    schema.fillValue(
        schema.variable("packed", Primitive.INT32, chunks.withDeflate(1).withFletcher32(), time, x),
        -1);
    schema.fillValue(schema.variable("time", Primitive.INT32, time), -1);
    schema.variable("log", new ValueType.VariableString(), schema.dimension("line", 4));
    return schema.build();
  }

  /** Writes step number {@code step}; every value in it is that number plus one. */
  static void step(Communicator world, ArrayFile file, int step) throws IOException {
    Schema.Builder schema = Schema.builder();
    Variable field =
        schema.variable("Step#" + step + "/field", Primitive.INT32, file.dimension("x"));
    schema.attribute(field.parent(), Attribute.of("label", List.of("step " + step)));
    file.define(schema.attribute(Group.ROOT, "a" + step % 20, step).build());
    Region mine = Shape.of(ROW).block(Shape.of(world.size()), world.rank());
    int[] values = new int[(int) mine.count(0)];
    Arrays.fill(values, step + 1);
    Batch batch = file.batch();
    batch.write(field, mine, Slab.of(values));
    for (String name : List.of("plain", "packed")) {
      batch.write(
          file.variable(name),
          Region.at(step, mine.start(0)).sized(1, values.length),
          Slab.of(values));
    }
    if (world.rank() == 0) {
      batch.write(file.variable("time"), Region.at(step).sized(1), Slab.of(new int[] {step + 1}));
    }
    batch.completeAll();
    file.writeStrings(
        file.variable("log"), Region.at(world.rank()).sized(1), List.of("step " + step));
    file.commit();
  }

  /** Takes the file, "hdf5" or "netcdf4", and the number of ranks. */
  public static void main(String[] args) throws IOException {
    Format format = args[1].equals("hdf5") ? Hdf5.FORMAT : NetCdf4.FORMAT;
    Ranks.threads(Integer.parseInt(args[2]))
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, Path.of(args[0]), format, schema())) {
            for (int step = 0; step < 100_000; step++) {
              step(world, file, step);
              if (world.rank() == 0) {
                System.out.println(step + 1);
              }
            }
          }
        });
  }
}
