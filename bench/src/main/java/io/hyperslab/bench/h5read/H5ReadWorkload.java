package io.hyperslab.bench.h5read;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Timing;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/**
 * Rank 0 reads each {@link Cube} whole and in small regions, and one dataset from among many. A
 * timing runs from opening the file until it is closed.
 *
 * @param folder where {@code bench/peers/h5read.py make} has put its files
 */
public record H5ReadWorkload(String folder) implements Workload {
  private static final int OPENINGS = 100;

  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(args, in -> new H5ReadWorkload(in.text()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    if (world.rank() != 0) {
      return;
    }
    FileOptions options = FileOptions.defaults().withHints(settings.hints());
    Shape shape;
    try (ArrayFile file = ArrayFile.open(Path.of(folder, "cubes.h5"))) {
      shape = file.shape(file.variable(Cube.NAMES.getFirst()));
    }
    report.fact("mode", "reads from the page cache");
    report.fact("shape", shape);
    try (Arena arena = Arena.ofShared()) {
      MemorySegment memory = arena.allocate(shape.elementCount() * Float.BYTES, 4096);
      for (int i = 0; i < settings.repetitions(); i++) {
        for (String name : Cube.NAMES) {
          report.add(name + ".whole", read(name, List.of(shape.whole()), memory, options), "ms");
          report.add(name + ".regions", read(name, Cube.regions(shape), memory, options), "ms");
        }
        report.add("open.many", openRepeatedly("many.h5", options), "ms");
        report.add("open.few", openRepeatedly("few.h5", options), "ms");
      }
    }
  }

  private double read(String name, List<Region> regions, MemorySegment memory, FileOptions options)
      throws IOException {
    long regionBytes = regions.getFirst().elementCount() * Float.BYTES;
    memory.asSlice(0, regions.size() * regionBytes).fill((byte) -1);
    double seconds =
        Timing.seconds(
            Communicator.self(),
            () -> {
              try (ArrayFile file = ArrayFile.open(Path.of(folder, "cubes.h5"), options)) {
                Variable cube = file.variable(name);
                for (int i = 0; i < regions.size(); i++) {
                  file.read(cube, regions.get(i), memory.asSlice(i * regionBytes, regionBytes));
                }
              }
            });
    for (int i = 0; i < regions.size(); i++) {
      Cube.verify(regions.get(i), memory.asSlice(i * regionBytes));
    }
    return 1e3 * seconds;
  }

  private double openRepeatedly(String name, FileOptions options) throws IOException {
    Path path = Path.of(folder, name);
    Timing.Work openings =
        () -> {
          for (int i = 0; i < OPENINGS; i++) {
            try (ArrayFile file = ArrayFile.open(path, options)) {
              if (file.readLong(file.variable("d" + i)) != i) {
                throw new HyperslabException(path + ": d" + i + " does not hold its number");
              }
            }
          }
        };
    return 1e3 * Timing.seconds(Communicator.self(), openings) / OPENINGS;
  }
}
