package io.hyperslab.tests.span;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded virtual datasets beside h5py. {@code -Dhyperslab.seeds=N} tries N times as many. */
@Tag("reference")
class RandomVirtualTest {
  private static final int CASES = 120 * Integer.getInteger("hyperslab.seeds", 1);

  @Test
  void theyReadAsH5pyReadsThem(@TempDir Path folder) throws IOException {
    Tools.python(Files.readString(Fixtures.SCRIPT), folder, "random", CASES);
    int compared = 0;
    for (int seed = 0; seed < CASES; seed++) {
      Path expected = folder.resolve(seed + "/expected.h5");
      try (ArrayFile file = ArrayFile.open(folder.resolve(seed + "/main.h5"), Fixtures.FOLLOWING)) {
        if (Files.exists(expected) && Fixtures.compare(file, expected, "main.h5") > 0) {
          compared++;
        }
      }
    }
    assertThat(compared).as("cases that h5py can read").isGreaterThan(CASES * 95 / 100);
  }

  /** The command-line tools may be of another HDF5 release than h5py, and encode mappings anew. */
  @Test
  void theMappingsThatH5copyWritesReadAlike(@TempDir Path folder) throws IOException {
    Fixtures.copyTo(folder);
    Path copy = folder.resolve("copy.h5");
    for (String name : new String[] {"woven", "series", "growing", "clipped"}) {
      Tools.run("h5copy", "-i", folder.resolve("v110.h5"), "-o", copy, "-s", name, "-d", name).ok();
      try (ArrayFile file = ArrayFile.open(copy, Fixtures.FOLLOWING);
          ArrayFile expected = ArrayFile.open(folder.resolve("expected.h5"))) {
        assertThat(file.readDoubles(name)).isEqualTo(expected.readDoubles("v200.h5/" + name));
      }
    }
  }
}
