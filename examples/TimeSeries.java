// Exports plain arrays as a netCDF-4 time series that xarray decodes, then logs one more hour.
// It needs no JVM flag.

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

void main() throws IOException {
  Path path = Path.of("station.nc");
  double[] hours = {0, 1, 2, 3};
  float[] celsius = {11.5f, 11.25f, 10.75f, 10.5f};

  var schema = Schema.builder();
  Dimension records = schema.unlimited("time");
  Variable time = schema.variable("time", FLOAT64, records);
  Variable temperature = schema.variable("temperature", FLOAT32, records);
  schema
      .attribute(time, "units", "hours since 2026-01-01")
      .attribute(temperature, "units", "°C")
      .attribute(Group.ROOT, "title", "Harbour weather station")
      .fillValue(temperature, Double.NaN);

  try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
    file.write(time, Region.at(0).sized(hours.length), hours);
    file.write(temperature, Region.at(0).sized(celsius.length), celsius);
  }

  try (var file = ArrayFile.openOrCreate(path, NetCdf4.FORMAT, schema.build())) {
    file.append().set(time, 4.0).set(temperature, 10.25f).commit();
  }

  try (var file = ArrayFile.open(path)) {
    IO.println(file.recordCount() + " hours: " + Arrays.toString(file.readDecoded(temperature)));
  }
}
