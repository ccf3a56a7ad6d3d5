// Reads three files of two hours each as one series, and prints one station's temperatures.

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

void main() throws IOException {
  List<Path> paths = write();

  try (var series = ArrayFile.openJoined(paths, "time")) {
    Region station = Region.at(0, 1).sized(series.recordCount(), 1);
    IO.println(Arrays.toString(series.readDecoded(series.variable("temperature"), station)));
  }

  FileOptions options =
      FileOptions.defaults().followingLinks().reportingMissingSources(System.err::println);
  try (var series = ArrayFile.openJoined(paths, "time", path -> ArrayFile.open(path, options))) {
    IO.println(series.recordCount() + " hours");
  }
}

List<Path> write() throws IOException {
  var schema = Schema.builder();
  Variable temperature =
      schema.variable(
          "temperature", FLOAT32, schema.unlimited("time"), schema.dimension("station", 2));
  var paths = new ArrayList<Path>();
  for (int part = 0; part < 3; part++) {
    paths.add(Path.of("part" + part + ".nc"));
    FileOptions options = FileOptions.defaults().replacing();
    try (var file = ArrayFile.create(paths.getLast(), NetCdf4.FORMAT, schema.build(), options)) {
      file.write(temperature, Region.at(0, 0).sized(2, 2), new float[] {0, part, 0, part + 0.5f});
    }
  }
  return paths;
}
