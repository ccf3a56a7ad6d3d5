package io.hyperslab.bench.scaling;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;

/** Small records that are appended, committed and read one at a time, as a logger's are. */
final class ManyRecords implements Trial {
  private static final int ROW = 4;
  private static final int ROW_BYTES = ROW * Integer.BYTES;

  private final Communicator world;
  private final int count;
  private final int[] values;
  private final int[] found;

  ManyRecords(ScalingRun site, int count) {
    world = site.world();
    this.count = count;
    values = new int[count * ROW];
    Arrays.setAll(values, i -> 1 + i * world.size() + world.rank());
    found = new int[values.length];
  }

  @Override
  public Schema schema() {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    schema.variable("samples", INT32, time, schema.dimension("x", (long) ROW * world.size()));
    return schema.build();
  }

  @Override
  public void write(ArrayFile file) throws IOException {
    Variable samples = file.variable("samples");
    for (long record = 0; record < count; record++) {
      file.writeAll(samples, row(record), Slab.of(values).slice(record * ROW_BYTES, ROW_BYTES));
      file.commit();
    }
  }

  @Override
  public void poison() {
    Arrays.fill(found, -1);
  }

  @Override
  public void read(ArrayFile file) throws IOException {
    Variable samples = file.variable("samples");
    for (long record = 0; record < count; record++) {
      file.read(samples, row(record), Slab.of(found).slice(record * ROW_BYTES, ROW_BYTES));
    }
  }

  private Region row(long record) {
    return Region.at(record, (long) ROW * world.rank()).sized(1, ROW);
  }

  @Override
  public boolean verify() {
    return Arrays.equals(found, values);
  }
}
