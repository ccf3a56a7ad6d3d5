package io.hyperslab.bench.scaling;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.comm.Communicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The ranks and the file of a run. Every call is collective. */
record ScalingRun(Communicator world, Path path, Settings settings) {
  /** The slowest rank's times, each from creating or opening the file until it is closed. */
  record Seconds(double writing, double reading) {}

  Seconds time(Trial trial) throws IOException {
    if (world.rank() == 0 && Files.isRegularFile(path)) {
      Files.delete(path);
    }
    FileOptions options = FileOptions.defaults().withHints(settings.hints()).withoutFill();
    double writing =
        Timing.seconds(
            world,
            () -> {
              try (ArrayFile file =
                  ArrayFile.create(world, path, trial.format(), trial.schema(), options)) {
                trial.write(file);
                if (settings.sync()) {
                  file.sync();
                }
              }
            });
    trial.poison();
    double reading =
        Timing.seconds(
            world,
            () -> {
              try (ArrayFile file = ArrayFile.open(world, path, options)) {
                trial.read(file);
              }
            });
    if (!trial.verify()) {
      throw new HyperslabException(path + " does not hold what rank " + world.rank() + " wrote");
    }
    return new Seconds(writing, reading);
  }
}
