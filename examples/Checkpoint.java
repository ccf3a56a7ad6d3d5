// Four threads write their blocks of two fields, one of which has ghost cells around it.

import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

void main() throws IOException {
  Path path = Path.of("checkpoint.nc");
  Shape global = Shape.of(64, 64);
  var schema = Schema.builder();
  Dimension y = schema.dimension("y", 64);
  Dimension x = schema.dimension("x", 64);
  Variable height = schema.variable("height", FLOAT64, y, x);
  Variable owner = schema.variable("owner", INT32, y, x);

  Ranks.threads(4).run(world -> write(world, path, schema.build(), global, height, owner));

  try (var file = ArrayFile.open(path)) {
    IO.println("the last cell is rank " + file.readLong(owner, 63, 63) + "'s");
  }
}

void write(
    Communicator world, Path path, Schema schema, Shape global, Variable height, Variable owner)
    throws IOException {
  double[] grid = new double[34 * 34];
  int[] scratch = new int[32 * 32];
  Arrays.fill(scratch, world.rank());

  Region mine = global.block(Shape.evenGrid(world.size(), 2), world.rank());
  Datatype interior = Datatype.subarray(FLOAT64, Shape.of(34, 34), Region.at(1, 1).sized(32, 32));
  FileOptions options = FileOptions.defaults().replacing().publishingOnCommit().withoutFill();
  try (var file = ArrayFile.create(world, path, Cdf.V5, schema, options)) {
    Batch batch = file.batch();
    batch.write(height, mine, interior.over(grid)); // borrows the array, less its ghost cells
    batch.writeCopy(owner, mine, Slab.of(scratch)); // the array is free again at once
    batch.completeAll();
    file.commit();
  }
}
