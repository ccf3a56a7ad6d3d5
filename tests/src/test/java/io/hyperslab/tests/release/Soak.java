package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.source.RemoteReads;
import io.hyperslab.tests.support.Formats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Runs mixed jobs, remote reads and steps of files that stay open for a time, and 10,000 rounds of
 * opening and closing, and fails if this process then holds more than it did after a warm-up.
 * Arguments: a folder, the shared-memory folder, and seconds.
 */
final class Soak {
  private static final int ROUNDS = 10_000;

  /** Time for a pool's thread to end, and for the HTTP client to see that its server has gone. */
  private static final Duration SETTLING = Duration.ofMillis(500);

  private Soak() {}

  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    Path shared = Path.of(args[1]);
    // The JDK starts these threads, for good, whenever a virtual thread first waits for a socket.
    Class.forName("sun.nio.ch.Poller");
    try (var classic = lasting(folder, Cdf.V5);
        var hdf5 = lasting(folder, NetCdf4.FORMAT)) {
      List<OpenPair> lasting = List.of(classic, hdf5);
      jobs(folder, 0, lasting);
      openAndClose(folder, 100);
      Holdings.now(folder, shared); // Loads what counting needs.
      Thread.sleep(SETTLING);
      Holdings before = Holdings.now(folder, shared);

      Instant end = Instant.now().plusSeconds(Long.parseLong(args[2]));
      int round = 0;
      do {
        jobs(folder, ++round, lasting);
      } while (Instant.now().isBefore(end));
      openAndClose(folder, ROUNDS);

      Holdings after = Holdings.now(folder, shared);
      for (int tries = 0; tries < 10 && !after.beyond(before).isEmpty(); tries++) {
        Thread.sleep(SETTLING);
        after = Holdings.now(folder, shared);
      }
      String report = "%s, and after %d rounds of jobs%n%s".formatted(before, round, after);
      assertThat(after.beyond(before)).as(report).isEmpty();
      IO.println(report);
    }
  }

  private static OpenPair lasting(Path folder, Format format) throws IOException {
    Path own = Files.createDirectory(folder.resolve("lasting-" + format.id()));
    return new OpenPair(own.resolve("file"), format);
  }

  private static void jobs(Path folder, int round, List<OpenPair> lasting) throws IOException {
    for (int ranks = 1; ranks <= 5; ranks++) {
      Ranks.threads(ranks).run(world -> MixedWork.run(world, folder));
    }
    assertThatThrownBy(() -> Ranks.threads(3).run(world -> failHoldingAFile(world, folder)))
        .hasMessageContaining("planned");
    Launcher.ranks(2 + round % 2)
        .withUdp(round % 3 == 2)
        .run(MixedWork.class.getName(), List.of(folder.toString()));
    for (OpenPair pair : lasting) {
      pair.step(0);
    }
    for (Format format : Formats.all()) {
      RemoteReads.run(folder.resolve(format.id()), "grid");
      Path own = Files.createDirectories(folder.resolve("growing"));
      try (var growing = new OpenPair(own.resolve("file"), format)) {
        for (int record = 0; record < 5; record++) {
          growing.step(record);
        }
      }
    }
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
