// Writes one time step of a field to a netCDF-4 file, and reads a row back.

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

void main() throws IOException {
  Path path = Path.of("sst.nc");
  float[] field = new float[720 * 1440];
  Arrays.fill(field, 288.15f);

  var schema = Schema.builder();
  Dimension time = schema.unlimited("time");
  Dimension y = schema.dimension("y", 720);
  Dimension x = schema.dimension("x", 1440);
  Variable sst = schema.variable("sst", FLOAT32, time, y, x);
  schema.attribute(sst, "units", "K");

  try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) { // or Hdf5.FORMAT
    file.write(sst, Region.at(0, 0, 0).sized(1, 720, 1440), field);
  }
  try (var file = ArrayFile.open(path)) {
    float[] row = file.readFloats(sst, Region.at(0, 5, 0).sized(1, 1, 1440));
    IO.println("a row of sst.nc reads back as " + row.length + " values of " + row[0] + " K");
  }
}
