package io.hyperslab.tests.cf;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A model's output, in which months span files, and each file has its own epoch and packing. */
public final class DailyFiles {
  private static final List<String> FIRST_DAYS =
      List.of("2001-01-01", "2001-01-19", "2001-02-07", "2001-02-25", "2001-03-13");
  private static final int DAYS = 18;
  private static final int LATS = 37;
  private static final int LONS = 72;

  private DailyFiles() {}

  /** Writes three months of 30 days. At 50 N, 0 E all of February is missing. */
  public static List<Path> write(Path folder) throws IOException {
    var random = new Random(1);
    var paths = new ArrayList<Path>();
    for (String first : FIRST_DAYS) {
      int number = paths.size();
      var schema = Schema.builder();
      Dimension t = schema.unlimited("time");
      Dimension y = schema.dimension("lat", LATS);
      Dimension x = schema.dimension("lon", LONS);
      Variable time = schema.variable("time", FLOAT64, t);
      Variable lat = schema.variable("lat", FLOAT32, y);
      Variable lon = schema.variable("lon", FLOAT32, x);
      Variable tas = schema.variable("tas", INT16, t, y, x);
      schema
          .attribute(time, "units", "days since " + first)
          .attribute(time, "calendar", "360_day")
          .attribute(lat, "units", "degrees_north")
          .attribute(lon, "units", "degrees_east")
          .attribute(tas, "units", "K")
          .attribute(tas, "scale_factor", 1.0 / 128)
          .attribute(tas, "add_offset", 270.0 + number)
          .fillValue(tas, -32767);
      double[] values = random.doubles(DAYS * LATS * LONS, 240, 310).toArray();
      for (int i = 0; i < values.length; i++) {
        boolean february = (number * DAYS + i / (LATS * LONS)) / 30 == 1;
        if (random.nextInt(20) == 0 || (february && i % (LATS * LONS) == 8 * LONS)) {
          values[i] = Double.NaN;
        }
      }
      paths.add(folder.resolve("tas_" + first + ".nc"));
      var format = number % 2 == 0 ? NetCdf4.FORMAT : Cdf.V5;
      try (var file = ArrayFile.create(paths.getLast(), format, schema.build())) {
        file.write(time, IntStream.range(0, DAYS).mapToDouble(day -> day + 0.5).toArray());
        file.write(lat, IntStream.range(0, LATS).map(i -> 90 - 5 * i).toArray());
        file.write(lon, IntStream.range(0, LONS).map(i -> 5 * i).toArray());
        file.writeEncoded(tas, values);
      }
    }
    return paths;
  }
}
