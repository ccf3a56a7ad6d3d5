package io.hyperslab.gates.counts;

import static io.hyperslab.pack.Primitive.FLOAT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;

/** A program that writes one field of 4 MB, and does nothing else. */
final class FirstWrite {
  private FirstWrite() {}

  /** Takes "cdf5" or "netcdf4". */
  public static void main(String[] args) throws IOException {
    Format format = args[0].equals("cdf5") ? Cdf.V5 : NetCdf4.FORMAT;
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension y = schema.dimension("y", 720);
    Dimension x = schema.dimension("x", 1440);
    Variable field = schema.variable("sst", FLOAT32, time, y, x);
    schema.attribute(field, "units", "K");
    try (ArrayFile file = ArrayFile.create(Path.of("sst.nc"), format, schema.build())) {
      file.write(field, Region.at(0, 0, 0).sized(1, 720, 1440), new float[720 * 1440]);
    }
  }
}
