package io.hyperslab.bench.logger;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Rank 0 appends records of two deflated variables to a netCDF-4 file, and commits each. Its twin
 * is {@code bench/peers/logger-netcdf.c}.
 *
 * @param path the file, which is replaced
 * @param records how many to append
 */
public record LoggerWorkload(String path, int records) implements Workload {
  /** Runs one rank of a launched benchmark. */
  public static void main(String[] args) throws IOException {
    Bench.rank(args, in -> new LoggerWorkload(in.text(), in.number()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    if (world.rank() != 0) {
      return;
    }
    report.fact("mode", "each record " + settings.destination());
    for (int i = 0; i < settings.repetitions(); i++) {
      Files.deleteIfExists(Path.of(path));
      double seconds = Timing.seconds(Communicator.self(), () -> write(settings));
      report.add("logger.time", 1e3 * seconds, "ms");
      report.add("logger.size", Files.size(Path.of(path)) / 1024.0, "KiB");
      verify();
    }
  }

  private void write(Settings settings) throws IOException {
    Schema.Builder schema = Schema.builder();
    Dimension axis = schema.unlimited("time");
    Encoding deflated = Encoding.defaults().withShuffle().withDeflate(4);
    Variable time = schema.variable("time", FLOAT64, deflated, axis);
    Variable level = schema.variable("level", FLOAT32, deflated, axis);
    FileOptions options = FileOptions.defaults().withHints(settings.hints());
    try (var file = ArrayFile.create(Path.of(path), NetCdf4.FORMAT, schema.build(), options)) {
      if (settings.sync()) {
        file.sync();
      }
      for (int record = 0; record < records; record++) {
        file.append().set(time, 60.0 * record).set(level, level(record)).commit();
      }
    }
  }

  private static float level(int record) {
    return (record * 7919L % 1000) / 8f;
  }

  private void verify() throws IOException {
    try (ArrayFile file = ArrayFile.open(Path.of(path))) {
      double[] times = file.readDoubles(file.variable("time"));
      float[] levels = file.readFloats(file.variable("level"));
      for (int record = 0; record < records; record++) {
        if (record >= times.length
            || times[record] != 60.0 * record
            || levels[record] != level(record)) {
          throw new HyperslabException(path + ": record " + record + " is not what was written");
        }
      }
    }
  }
}
