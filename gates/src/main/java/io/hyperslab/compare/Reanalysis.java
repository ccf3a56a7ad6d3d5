package io.hyperslab.compare;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * Makes an uncompressed netCDF-4 file of temperatures on a quarter-degree grid, one chunk for each
 * time. As in a reanalysis they were once packed in 16 bits, and so deflate to about half.
 */
public final class Reanalysis {
  private static final int ROWS = 721;
  private static final int COLUMNS = 1440;
  private static final double PACKING_STEP = 0.0018;

  private Reanalysis() {}

  /** Takes the path, and the number of times. A file that exists is kept. */
  public static void main(String[] args) throws IOException {
    Path path = Path.of(args[0]).toAbsolutePath();
    if (Files.exists(path)) {
      return;
    }
    Files.createDirectories(path.getParent());
    int times = Integer.parseInt(args[1]);
    var schema = Schema.builder();
    Dimension[] axes = {
      schema.dimension("time", times),
      schema.dimension("lat", ROWS),
      schema.dimension("lon", COLUMNS)
    };
    Encoding chunked = Encoding.defaults().withChunk(Shape.of(1, ROWS, COLUMNS));
    Variable field = schema.variable("t2m", Primitive.FLOAT32, chunked, axes);
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      for (int time = 0; time < times; time++) {
        file.write(field, Region.at(time, 0, 0).sized(1, ROWS, COLUMNS), weather(time));
      }
      file.sync();
    }
  }

  /** A climate that depends on latitude, and noise that follows the neighbours north and west. */
  private static float[] weather(int time) {
    var random = new SplittableRandom(time);
    double[] anomalies = new double[COLUMNS];
    float[] values = new float[ROWS * COLUMNS];
    for (int row = 0; row < ROWS; row++) {
      double climate = 245 + 55 * Math.sin(Math.PI * row / (ROWS - 1));
      double west = anomalies[COLUMNS - 1];
      for (int column = 0; column < COLUMNS; column++) {
        west = 0.499 * (west + anomalies[column]) + random.nextDouble(-0.5, 0.5);
        anomalies[column] = west;
        values[row * COLUMNS + column] =
            (float) (Math.rint((climate + west) / PACKING_STEP) * PACKING_STEP);
      }
    }
    return values;
  }
}
