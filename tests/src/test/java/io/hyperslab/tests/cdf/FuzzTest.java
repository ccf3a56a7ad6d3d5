package io.hyperslab.tests.cdf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.tests.support.Fuzzing;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged headers in a 64 MiB heap. For a longer run, set -Dhyperslab.fuzz.runs. */
@Tag("reference")
class FuzzTest {
  private static final long RUNS = Long.getLong("hyperslab.fuzz.runs", 20_000);

  @TempDir Path folder;

  @Test
  void aSeededJazzerRunFindsOnlyClearErrors() throws IOException {
    Path seeds = Files.createDirectory(folder.resolve("seeds"));
    for (int seed = 0; seed < 24; seed++) {
      Path path = seeds.resolve(seed + ".nc");
      new RandomFile(seed).write(path);
      Path tight = folder.resolve("tight.nc");
      Copier.to(Cdf.values()[seed % 3])
          .withOptions(
              FileOptions.defaults()
                  .withHint(Cdf.HEADER_ROOM, "0")
                  .withHint(Cdf.DATA_ALIGNMENT, "4"))
          .copy(path, tight);
      Files.move(tight, path, StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(new Fuzzing(HeaderFuzzer.class, "io.hyperslab.cdf", 64, 2048).run(seeds, RUNS))
        .contains("Instrumented io.hyperslab.cdf.classic.HeaderParser");
  }

  @Test
  void aLargeFileCannotTalkItsWayIntoTheHeap() throws IOException {
    ByteBuffer attribute = ByteBuffer.allocate(40).putInt(0x43444601).position(16);
    attribute.putInt(12).putInt(1).putInt(1).putInt('a' << 24).putInt(6).putInt(100_000_000);
    int count = 1_500_000;
    ByteBuffer names = ByteBuffer.allocate(16 + 16 * count).putInt(0x43444601).position(8);
    names.putInt(10).putInt(count);
    for (int i = 0; i < count; i++) {
      names.putInt(8).put(HexFormat.of().toHexDigits(i).getBytes(UTF_8)).putInt(1);
    }
    var paths = new ArrayList<Path>();
    for (ByteBuffer header : List.of(attribute, names)) {
      paths.add(Files.write(folder.resolve(paths.size() + ".nc"), header.array()));
      try (var sparse = new RandomAccessFile(paths.getLast().toFile(), "rw")) {
        sparse.setLength(1L << 30);
      }
    }
    Tools.Result result = Jvm.run(List.of("-Xmx64m"), "io.hyperslab.cli.Main", "digest", paths);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err().lines())
        .hasSize(2)
        .allMatch(line -> line.matches("hyperslab: .*nc at byte \\d+: .*too much for this heap.*"));
  }
}
