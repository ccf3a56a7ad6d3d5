// A driver defines a file and hands out a plan; tasks write their rows with no communicator.

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.array.WritePlan;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

void main() throws IOException {
  Path path = Path.of("detached.nc");
  var schema = Schema.builder();
  Variable grid =
      schema.variable("grid", INT32, schema.dimension("y", 3), schema.dimension("x", 2));

  FileOptions options = FileOptions.defaults().publishingOnCommit();
  try (var file = ArrayFile.create(path, Cdf.V5, schema.build(), options)) {
    WritePlan plan = file.plan(grid); // serialisable: send it to the tasks
    for (int row = 0; row < 3; row++) { // each of these may run anywhere, and more than once
      plan.write("grid", Region.at(row, 0).sized(1, 2), Slab.of(new int[] {row, -row}));
    }
    file.sync();
  }

  try (var file = ArrayFile.open(path)) {
    IO.println(Arrays.toString(file.readInts(grid)));
  }
}
