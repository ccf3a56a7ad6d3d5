package io.hyperslab.tests.cdf;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("reference")
class RandomSchemasTest {
  private static final int SEEDS = 150;

  @TempDir Path folder;

  private List<Path> write(int count) throws IOException {
    var paths = new ArrayList<Path>();
    for (int seed = 0; seed < count; seed++) {
      paths.add(folder.resolve("seed" + seed + ".nc"));
      new RandomFile(seed).write(paths.getLast());
    }
    return paths;
  }

  @Test
  void netCdfCReadsWhatWeWriteAndWeReadWhatItWrites() throws IOException {
    List<Path> paths = write(SEEDS);
    NetCdfC.run("mirror.py", paths);
    for (int seed = 0; seed < SEEDS; seed++) {
      Path path = paths.get(seed);
      List<String> intended = new RandomFile(seed).description();
      Tools.run("ncvalidator", path).ok();
      assertThat(Files.readAllLines(Path.of(path + ".txt"))).as("%s", path).isEqualTo(intended);
      assertThat(RandomFile.describe(Path.of(path + ".c.nc"))).as("%s", path).isEqualTo(intended);
    }
  }

  @Test
  void ncgenRebuildsEachFileFromOurDump() throws IOException {
    Path text = folder.resolve("dump.cdl");
    Path generated = folder.resolve("generated.nc");
    for (Path path : write(SEEDS / 3)) {
      String dump = NetCdfC.ourDump(path);
      Files.writeString(text, dump);
      // Asked for CDF-5 directly, ncgen narrows int64 to int.
      Tools.run("ncgen", "-k", "netCDF-4", "-o", generated, text).ok();
      Tools.run("nccopy", "-k", "cdf5", generated, path).ok();
      assertThat(NetCdfC.ourDump(path)).isEqualTo(dump);
    }
  }
}
