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
    Axis lat = box.axis("lat");
    Axis lon = box.axis("lon");

    var schema = Schema.builder();
    var t = schema.unlimited("time");
    var time = Times.define(schema, t, days.timeUnits());
    var bounds = schema.variable("time_bnds", FLOAT64, t, schema.dimension("ends", 2));
    var small = Encoding.defaults().withShuffle().withDeflate(4);
    var tas = schema.variable("tas", FLOAT32, small, t, lat.define(schema), lon.define(schema));
    schema.attribute(Group.ROOT, "Conventions", "CF-1.11").attribute(time, "bounds", "time_bnds");
    schema.attribute(tas, "units", in.textAttribute("tas", "units"));
    schema.attribute(tas, "cell_methods", "time: mean").fillValue(tas, Double.NaN);

    try (var out = ArrayFile.create(Path.of(args[0]), NetCdf4.FORMAT, schema.build())) {
      lat.write(out);
      lon.write(out);
      for (var month : days.groupBy(CfDate::startOfMonth).entrySet()) {
        CfDate start = month.getKey();
        double[] values = box.where(month.getValue()).readDecoded();
        double[] means = new double[lat.length() * lon.length()];
        Arrays.setAll(means, cell -> mean(values, cell, means.length));
        out.append()
            .set(time, Times.encode(out, time, List.of(start)))
            .set(bounds, Times.encode(out, bounds, List.of(start, start.plusMonths(1))))
            .set(tas, means)
            .commit();
      }
      IO.println(out.recordCount() + " months, of shape " + out.shape(tas));
    }
  }
}

/** Averages one cell of maps that lie end to end, leaving out what is missing. */
double mean(double[] maps, int cell, int cells) {
  var days = IntStream.range(0, maps.length / cells).mapToDouble(day -> maps[day * cells + cell]);
  return days.filter(value -> !Double.isNaN(value)).average().orElse(Double.NaN);
}
