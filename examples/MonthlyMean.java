// Averages tas(time, lat, lon) over each month, in a box around Europe, and writes compressed CF.
// The arguments are the output, and then the inputs in order of time. It needs no JVM flag.

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cf.Axis;
import io.hyperslab.cf.Subset;
import io.hyperslab.cf.Times;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.time.CfDate;

void main(String[] args) throws IOException {
  try (var in = ArrayFile.openJoined(Stream.of(args).skip(1).map(Path::of).toList(), "time")) {
    Subset box = Subset.of(in, "tas").between("lat", 35, 65).between("lon", -10, 40);
    Axis days = box.axis("time");
    Axis lats = box.axis("lat");
    Axis lons = box.axis("lon");

    var schema = Schema.builder();
    var t = schema.unlimited("time");
    var y = schema.dimension("lat", lats.length());
    var x = schema.dimension("lon", lons.length());
    var time = schema.variable("time", FLOAT64, t);
    var bounds = schema.variable("time_bnds", FLOAT64, t, schema.dimension("ends", 2));
    var lat = schema.variable("lat", FLOAT64, y);
    var lon = schema.variable("lon", FLOAT64, x);
    var tas = schema.variable("tas", FLOAT32, Encoding.defaults().withDeflate(4), t, y, x);
    schema
        .attribute(Group.ROOT, "Conventions", "CF-1.11")
        .attribute(time, "units", days.timeUnits().toString())
        .attribute(time, "calendar", days.timeUnits().calendar().toString())
        .attribute(time, "bounds", "time_bnds")
        .attribute(lat, "units", "degrees_north")
        .attribute(lon, "units", "degrees_east")
        .attribute(tas, "units", in.textAttribute("tas", "units"))
        .attribute(tas, "cell_methods", "time: mean")
        .fillValue(tas, Double.NaN);

    try (var out = ArrayFile.create(Path.of(args[0]), NetCdf4.FORMAT, schema.build())) {
      out.write(lat, lats.values());
      out.write(lon, lons.values());
      for (var month : days.groupBy(CfDate::startOfMonth).entrySet()) {
        CfDate start = month.getKey();
        double[] values = box.where(month.getValue()).readDecoded();
        out.append()
            .set(time, Times.encode(out, time, List.of(start)))
            .set(bounds, Times.encode(out, bounds, List.of(start, start.plusMonths(1))))
            .set(tas, mean(values, lats.length() * lons.length()))
            .commit();
      }
      IO.println(
          out.recordCount() + " months of " + lats.length() + " x " + lons.length() + " cells");
    }
  }
}

/** Averages maps that lie end to end, leaving out what is missing. */
double[] mean(double[] maps, int cells) {
  double[] sums = new double[cells];
  int[] counts = new int[cells];
  for (int i = 0; i < maps.length; i++) {
    if (!Double.isNaN(maps[i])) {
      sums[i % cells] += maps[i];
      counts[i % cells]++;
    }
  }
  Arrays.setAll(sums, cell -> sums[cell] / counts[cell]);
  return sums;
}
