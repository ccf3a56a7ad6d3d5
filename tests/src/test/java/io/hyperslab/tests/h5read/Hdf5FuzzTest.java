package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    ProcessBuilder jazzer =
        Jvm.command(
            List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:+EnableDynamicAgentLoading"),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + FileFuzzer.class.getName(),
            "--instrumentation_includes=io.hyperslab.h5.**",
            "--custom_hook_includes=io.hyperslab.h5.**",
            List.of("-seed=1", "-runs=" + RUNS, "-max_len=" + MOST_BYTES, "-timeout=60", seeds));
    Tools.Result result = Tools.run(jazzer.directory(folder.toFile()));
    result.ok();
    assertThat(result.err())
        .contains("Instrumented io.hyperslab.h5.message.ObjectHeader", "Done " + RUNS + " runs");
  }
}
