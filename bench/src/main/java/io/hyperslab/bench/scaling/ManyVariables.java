package io.hyperslab.bench.scaling;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.util.Arrays;

/** Small variables with an attribute each, of which every rank holds a row, in one batch. */
final class ManyVariables implements Trial {
  private static final int ROW = 8;

  private final Communicator world;
  private final Format format;
  private final String[] names;
  private final int[] values;
  private final int[] found;

  ManyVariables(ScalingRun site, int count, Format format) {
    this.format = format;
    world = site.world();
    names = new String[count];
    Arrays.setAll(names, i -> "variable_" + i);
    values = new int[count * ROW];
    Arrays.setAll(values, i -> 1 + i * world.size() + world.rank());
    found = new int[values.length];
  }

  @Override
  public Format format() {
    return format;
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    Dimension rank = schema.dimension("rank", world.size());
    Dimension x = schema.dimension("x", ROW);
    for (String name : names) {
      schema.attribute(schema.variable(name, INT32, rank, x), "long_name", name);
    }
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) throws IOException {
    Batch batch = file.batch();
    Region row = Region.at(world.rank(), 0).sized(1, ROW);
    for (int i = 0; i < names.length; i++) {
      batch.write(file.variable(names[i]), row, part(values, i));
    }
    batch.completeAll();
  }

  @Override
  public void poison() {
    Arrays.fill(found, -1);
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    Batch batch = file.batch();
    Region row = Region.at(world.rank(), 0).sized(1, ROW);
    for (int i = 0; i < names.length; i++) {
      batch.read(file.variable(names[i]), row, part(found, i));
    }
    batch.completeAll();
  }

  private static Slab part(int[] all, long index) {
    return Slab.of(all).slice(index * ROW * Integer.BYTES, ROW * Integer.BYTES);
  }

  @Override
  public boolean verify() {
    return Arrays.equals(found, values);
  }
}
