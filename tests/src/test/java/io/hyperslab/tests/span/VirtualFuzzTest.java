package io.hyperslab.tests.span;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Fuzzing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Damaged files that name others. For a longer run, set -Dhyperslab.fuzz.runs. */
class VirtualFuzzTest {
  private static final long RUNS = Long.getLong("hyperslab.fuzz.runs", 1000);
  private static final List<String> MASTERS = List.of("v110.h5", "v200.h5");

  @TempDir Path folder;

  @Test
  @Timeout(600)
  void damagedMappingsReadOrGiveClearErrors() throws IOException {
    Path path = Fixtures.copyTo(folder).resolve("fuzzed.h5");
    var random = new Random(1);
    for (String name : MASTERS) {
      byte[] sound = Files.readAllBytes(folder.resolve(name));
      assertThat(VirtualFuzzer.tryAt(path, sound)).isZero();
      int heap = new String(sound, ISO_8859_1).indexOf("GCOL");
      int failures = 0;
      for (int run = 0; run < RUNS / 4; run++) {
        byte[] bytes = sound.clone();
        for (int wound = 0; wound < 4; wound++) {
          int at = heap + 32 + random.nextInt(1600);
          byte value = (byte) new int[] {0, 1, 2, 0x7f, 0xff, random.nextInt()}[random.nextInt(6)];
          Arrays.fill(bytes, at, at + (random.nextInt(4) > 0 ? 1 : 8), value);
        }
        failures += VirtualFuzzer.tryAt(path, bytes);
      }
      assertThat(failures).isPositive();
    }
  }

  @Test
  @Tag("reference")
  void aSeededJazzerRunFindsOnlyClearErrors() throws IOException {
    Path seeds = Files.createDirectory(Fixtures.copyTo(folder).resolve("seeds"));
    for (String name : MASTERS) {
      Files.copy(folder.resolve(name), seeds.resolve(name));
    }
    var fuzzing = new Fuzzing(VirtualFuzzer.class, "io.hyperslab.h5.message", 256, 16 << 10);
    assertThat(fuzzing.run(seeds, RUNS)).contains("io.hyperslab.h5.message.VirtualMappings");
  }
}
