package io.hyperslab.tests.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.JobFailedException;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Format;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Random programs against a model in memory. {@code -Dhyperslab.seeds=N} searches N times longer.
 */
class ArrayFileModelTest {
  static final List<Format> FORMATS = List.of(Cdf.V1, Cdf.V2, Cdf.V5, NetCdf4.FORMAT, Hdf5.FORMAT);
  static final List<Format> KINDS = List.of(Cdf.V5, NetCdf4.FORMAT, Hdf5.FORMAT);
  private static final int EFFORT = Integer.getInteger("hyperslab.seeds", 1);
  private static final int FIRST_SEED = Integer.getInteger("hyperslab.seed", 0);

  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("FORMATS")
  void theFileHoldsWhatWasCommitted(Format format) throws IOException {
    for (int seed = 0; seed < 12 * EFFORT; seed++) {
      var options =
          FileOptions.defaults().withHint("storage", seed % 4 == 3 ? "aggregated" : "auto");
      run(
          folder.resolve("file" + seed),
          format,
          options,
          seed,
          40,
          new Attempts.Fault(Long.MAX_VALUE, false));
    }
  }

  @ParameterizedTest
  @FieldSource("KINDS")
  void alsoWhenEachStorageCallFailsInTurn(Format format) throws IOException {
    for (int seed = FIRST_SEED; seed < FIRST_SEED + 2 * EFFORT; seed++) {
      int call = 0;
      for (boolean failed = true; failed; call++) {
        var disk = new SimulatedDisk(Files.createDirectory(folder.resolve(seed + "-" + call)));
        var fault = new Attempts.Fault(call, (call + seed) % 2 == 0);
        disk.before(fault);
        run(disk.path("file"), format, SimulatedDisk.OPTIONS, seed, 16, fault);
        failed = fault.hasCome();
      }
      assertThat(call).as("the storage calls of a program").isGreaterThan(30);
    }
  }

  private static void run(
      Path path, Format format, FileOptions options, int seed, int steps, Attempts.Fault fault)
      throws IOException {
    int ranks = 1 + seed % 3;
    var everyRanks = new CopyOnWriteArrayList<Attempts>();
    try {
      Ranks.threads(ranks)
          .run(world -> {
            var attempts = new Attempts(world, fault);
            everyRanks.add(attempts);
            new RandomProgram(world, attempts, path, format, options, seed).run(steps);
          });
    } catch (JobFailedException e) {
      String log = String.join("\n", everyRanks.getFirst().log);
      throw new AssertionError(
          "seed %s on %s ranks, at %s: %s%n%s".formatted(seed, ranks, path, e.getMessage(), log),
          e);
    }
  }
}
