package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Formats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs mixed jobs for a time, and 10,000 rounds of opening and closing, and fails if this process
 * then holds more than it did after a warm-up. Arguments: a folder, the shared-memory folder, and
 * seconds.
 */
final class Soak {
  private static final int ROUNDS = 10_000;

  private Soak() {}

  /** Mappings count only those of files: the JVM's own anonymous ones come and go. */
  private record Holdings(long mappings, long descriptors, List<String> threads, long sharedFiles) {
    static Holdings now(Path shared) throws IOException {
      try (Stream<String> maps = Files.lines(Path.of("/proc/self/maps"))) {
        return new Holdings(
            maps.filter(line -> line.contains(" /")).count(),
            count(Path.of("/proc/self/fd")),
            Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(Holdings::isOurs)
                .sorted()
                .toList(),
            count(shared));
      }
    }

    /** The JDK keeps the idle threads of its own pools for a minute. */
    private static boolean isOurs(String thread) {
      return !thread.startsWith("process reaper") && !thread.startsWith("ForkJoinPool.commonPool");
    }

    private static long count(Path folder) throws IOException {
      try (Stream<Path> entries = Files.list(folder)) {
        return entries.count();
      }
    }
  }

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    Path shared = Path.of(args[1]);
    jobs(folder, 0);
    openAndClose(folder, 100);
    Holdings before = Holdings.now(shared);

    Instant end = Instant.now().plusSeconds(Long.parseLong(args[2]));
    int round = 0;
    do {
      jobs(folder, ++round);
    } while (Instant.now().isBefore(end));
    openAndClose(folder, ROUNDS);

    assertThat(Holdings.now(shared)).isEqualTo(before);
    IO.println(before + " after " + round + " rounds of jobs");
  }

  private static void jobs(Path folder, int round) throws IOException {
    for (int ranks = 1; ranks <= 5; ranks++) {
      Ranks.threads(ranks).run(world -> MixedWork.run(world, folder));
    }
    assertThatThrownBy(() -> Ranks.threads(3).run(world -> failHoldingAFile(world, folder)))
        .hasMessageContaining("planned");
    Launcher.ranks(2 + round % 2)
        .withUdp(round % 3 == 2)
        .run(MixedWork.class.getName(), List.of(folder.toString()));
  }

  private static void failHoldingAFile(Communicator world, Path folder) throws IOException {
    try (var file = ArrayFile.open(world, folder.resolve(Cdf.V5.id()))) {
      file.readLong(file.variable("grid"), 0, 0);
      if (world.rank() == 1) {
        throw new IOException("planned");
      }
      world.barrier();
    }
  }

  private static void openAndClose(Path folder, int rounds) throws IOException {
    List<Format> formats = Formats.all();
    for (int round = 0; round < rounds; round++) {
      Path path = folder.resolve(formats.get(round % formats.size()).id());
      try (var file = ArrayFile.open(path, FileOptions.defaults().writable())) {
        Variable grid = file.variable("grid");
        // Now and then a transfer is large enough to be mapped.
        Region region = Region.at(0, 0).sized(1, round % 50 < 2 ? file.shape(grid).length(1) : 4);
        file.write(grid, region, file.readInts(grid, region));
      }
    }
  }
}
