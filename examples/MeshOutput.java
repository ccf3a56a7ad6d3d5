// Three threads write two steps of a field on an unstructured mesh, whose columns they own in turn.

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Decomposition;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

void main() throws IOException {
  Path path = Path.of("mesh.nc");
  var schema = Schema.builder();
  Dimension time = schema.unlimited("time");
  Variable pressure = schema.variable("pressure", FLOAT32, time, schema.dimension("column", 6));

  Ranks.threads(3).run(world -> write(world, path, schema.build(), pressure));

  try (var file = ArrayFile.open(path)) {
    IO.println(Arrays.toString(file.readFloats(pressure, file.record(pressure, 1))));
  }
}

void write(Communicator world, Path path, Schema schema, Variable pressure) throws IOException {
  int rank = world.rank();
  int[] columns = {rank + 3, Decomposition.HOLE, rank}; // the second value is a ghost cell
  Decomposition mine = Decomposition.of(Shape.of(6), columns);
  try (var file = ArrayFile.create(world, path, NetCdf4.FORMAT, schema)) {
    Batch batch = file.batch();
    for (int step = 0; step < 2; step++) {
      double[] values = {10 * step + rank + 3, Double.NaN, 10 * step + rank};
      batch.write(pressure, step, mine, Slab.of(values));
      batch.completeAll();
    }
  }
}
