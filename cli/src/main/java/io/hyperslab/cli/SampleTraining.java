package io.hyperslab.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * The commands that train the cache of those that read files. Other libraries wrote the samples,
 * since they use structures that Hyperslab reads and never writes.
 */
final class SampleTraining {
  private static final List<String> SAMPLES = List.of("classic.nc", "enhanced.nc", "plain.h5");

  private SampleTraining() {}

  /** Works in a new folder of the current one. */
  static void run() throws IOException {
    Path folder = Files.createDirectory(Path.of("samples"));
    for (String name : SAMPLES) {
      Path sample = folder.resolve(name);
      try (InputStream bytes = SampleTraining.class.getResourceAsStream(name)) {
        Files.copy(Objects.requireNonNull(bytes), sample);
      }
      for (String command : List.of("ls", "dump -h", "dump -cst", "dump", "digest")) {
        CommandTraining.run(command + " " + sample);
      }
      CommandTraining.run("diff " + sample + " " + sample);
    }
    CommandTraining.run("dump -v x -g / samples/classic.nc");
  }
}
