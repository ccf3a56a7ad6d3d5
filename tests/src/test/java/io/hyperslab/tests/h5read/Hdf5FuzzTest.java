package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Fuzzing;
import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged HDF5 files in a 256 MiB heap. For a longer run, set -Dhyperslab.fuzz.runs. */
@Tag("reference")
class Hdf5FuzzTest {
  private static final long RUNS = Long.getLong("hyperslab.fuzz.runs", 10_000);
  private static final int MOST_BYTES = 32 << 10;

  @TempDir Path folder;

  @Test
  void aSeededJazzerRunFindsOnlyClearErrors() throws IOException {
    Path seeds = Files.createDirectory(folder.resolve("seeds"));
    for (Path path : Shared.files("corpus/h5")) {
      if (Files.size(path) <= MOST_BYTES) {
        Files.copy(path, seeds.resolve(path.getFileName()));
      }
    }
    assertThat(seeds.toFile().list()).hasSizeGreaterThan(20);
    assertThat(new Fuzzing(FileFuzzer.class, "io.hyperslab.h5", 256, MOST_BYTES).run(seeds, RUNS))
        .contains("Instrumented io.hyperslab.h5.message.ObjectHeader");
  }

  /** Jazzer has native access, so libdeflate and libzstd take part. */
  @Test
  void damagedChunksUnderEveryCodecGiveOnlyClearErrors() throws IOException {
    Path fixtures = Shared.project().resolve("format-h5/src/test/resources/io/hyperslab/h5");
    Path template =
        Files.copy(fixtures.resolve(ChunkFuzzer.TEMPLATE), folder.resolve(ChunkFuzzer.TEMPLATE));
    Path seeds = Files.createDirectory(folder.resolve("seeds"));
    ChunkFuzzer.writeSeeds(template, seeds);
    var fuzzing = new Fuzzing(ChunkFuzzer.class, "io.hyperslab.h5.filter", 256, 4 << 10);
    assertThat(fuzzing.run(seeds, RUNS / 2))
        .contains(
            "Instrumented io.hyperslab.h5.filter.MatchStream",
            "Instrumented io.hyperslab.h5.filter.Libdeflate");
  }
}
