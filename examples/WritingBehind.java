// Writes each step's field in the background, while the next is computed.

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

void main() throws IOException {
  Path path = Path.of("behind.nc");
  var schema = Schema.builder();
  Encoding deflated = Encoding.defaults().withDeflate(1);
  Variable height =
      schema.variable(
          "height", FLOAT32, deflated, schema.unlimited("time"), schema.dimension("x", 1000));
  float[] field = new float[1000];
  FileOptions options = FileOptions.defaults().replacing();
  try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build(), options)) {
    Batch batch = file.batch();
    for (int step = 0; step < 10; step++) {
      Arrays.fill(field, step); // compute
      batch.writeCopy(height, file.record(height, step), Slab.of(field));
      batch.startAll();
      file.startCommit();
    }
  } // waits for the last commit, and throws any failure
  try (var file = ArrayFile.open(path)) {
    IO.println(file.recordCount() + " records");
  }
}
