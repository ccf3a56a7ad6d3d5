package io.hyperslab.tests.cdf;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScalingTest {
  @TempDir Path folder;

  @Test
  void everyCaseVerifiesItsDataAndReports() throws IOException {
    String lines =
        Cli.run(
                "bench",
                "scaling",
                "--ranks",
                "threads",
                "--shrink",
                100,
                "--report",
                "lines",
                "--case",
                "variables,records,regions,large,netcdf4,dimensions,definitions,changes",
                folder.resolve("scaling.nc"))
            .ok();
    assertThat(lines.lines()).hasSize(44).allMatch(line -> line.matches("[a-z4.]+ [0-9.]+ \\S+"));
    assertThat(lines).contains("variables.write.growth ", "records.read ", "large.read ");
  }

  @Test
  @Tag("reference")
  void theRegionsCaseWritesWhatItsNativeTwinWrites() throws IOException {
    Path ours = folder.resolve("ours.nc");
    Path theirs = folder.resolve("theirs.nc");
    // The last file written is the tenth: 2,000 regions a rank.
    Cli.run("bench", "scaling", "--ranks", "threads", "--shrink", 10, "--case", "regions", ours)
        .ok();
    Tools.peer("mpich", 2, "varn", theirs, 2000, 1);
    NetCdfC.requireSame(List.of(theirs, ours));
  }

  @Test
  @Tag("heavy")
  void aVariableOf6GiBPassesThroughA64MiBHeap() throws IOException {
    Path path = folder.resolve("large.nc");
    String report = Cli.run("bench", "scaling", "-J-Xmx64m", "--case", "large", path).ok();
    assertThat(report).containsPattern("large +6144 MiB").containsPattern("heap limit +6[0-4] MiB");
    try (ArrayFile file = ArrayFile.open(path)) {
      long length = 6L << 27;
      assertThat(file.readLong(file.variable("large"), length - 1)).isEqualTo(length);
    }
  }
}
