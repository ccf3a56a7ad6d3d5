package io.hyperslab.tests.cdf;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Classic files from other projects, judged by the known digests and by netCDF-C. */
@Tag("reference")
class CorpusTest {
  @TempDir Path folder;

  static List<Path> corpus() throws IOException {
    return Shared.files("corpus/cdf");
  }

  @Test
  void theCommandPrintsEveryKnownDigest() throws IOException {
    Path root = Shared.path("corpus");
    List<Path> names = corpus().stream().map(root::relativize).toList();
    String printed = Tools.run(Cli.command("digest", names).directory(root.toFile())).ok();
    List<String> known =
        Files.readAllLines(root.resolve("DIGESTS.tsv")).stream()
            .filter(line -> line.contains("\tcdf/"))
            .toList();
    assertThat(known).hasSizeGreaterThan(100);
    assertThat(printed.lines().sorted().toList()).isEqualTo(known.stream().sorted().toList());
  }

  @ParameterizedTest
  @MethodSource("corpus")
  void theDumpIsNcdumpsAndNcgenAcceptsIt(Path path) throws IOException {
    String theirs = Tools.run("ncdump", path).ok();
    String ours = NetCdfC.ourDump(path);
    // ncdump breaks a row of text at each newline, and ncgen would then pad the pieces apart.
    String rowBreak = "\\n\",\n    \"";
    assertThat(ours.replace(rowBreak, "\\n")).isEqualTo(theirs.replace(rowBreak, "\\n"));
    assertThat(ncgenStatus(ours)).isIn(0, ncgenStatus(theirs));
  }

  private int ncgenStatus(String cdl) throws IOException {
    Path text = Files.writeString(folder.resolve("dump.cdl"), cdl);
    return Tools.run("ncgen", "-k", "cdf5", "-o", folder.resolve("generated.nc"), text).status();
  }

  @Test
  void copiesAreValidAndIdenticalInNetCdfC() throws IOException {
    var pairs = new ArrayList<Path>();
    for (Path path : corpus()) {
      Path same = folder.resolve("same-" + path.getFileName());
      Path wide = folder.resolve("cdf5-" + path.getFileName());
      try (ArrayFile file = ArrayFile.open(path)) {
        Copier.to(file.format()).copy(path, same);
      }
      Ranks.threads(3).run(world -> Copier.to(Cdf.V5).copy(world, path, wide));
      Tools.run("ncvalidator", same).ok();
      Tools.run("ncvalidator", wide).ok();
      pairs.addAll(List.of(path, same, path, wide));
    }
    assertThat(NetCdfC.run("same.py", "append", pairs))
        .matches(pairs.size() / 2 + " same, [1-9][0-9] appended");
  }

  @ParameterizedTest
  @CsvSource({"1,0", "3,0", "1,4", "3,4"})
  void copiesInNetCdf4AreIdenticalAndNetCdfCAppendsToThem(int ranks, int level) throws IOException {
    var pairs = new ArrayList<Path>();
    Copier copier = Copier.to(NetCdf4.FORMAT).withDeflate(level);
    for (Path path : corpus()) {
      Path copy = folder.resolve(path.getFileName());
      Ranks.threads(ranks).run(world -> copier.copy(world, path, copy));
      pairs.addAll(List.of(path, copy));
    }
    assertThat(NetCdfC.run("same.py", "xarray,append,deflate" + level, pairs))
        .matches(pairs.size() / 2 + " same, [1-9][0-9] appended");
  }

  @Test
  void editingAnotherWritersFileKeepsAllItsValues() throws IOException {
    var pairs = new ArrayList<Path>();
    for (Path path : corpus()) {
      Path edited = Files.write(folder.resolve(path.getFileName()), Files.readAllBytes(path));
      try (ArrayFile file = ArrayFile.open(edited, FileOptions.defaults().writable())) {
        // A long name outgrows the header, so the data moves; the old name then comes back.
        for (Dimension dimension : file.dimensions(Group.ROOT)) {
          file.rename(dimension, "d".repeat(250));
          file.commit();
          file.rename(file.dimension("d".repeat(250)), dimension.name());
        }
      }
      pairs.addAll(List.of(path, edited));
    }
    NetCdfC.requireSame(pairs);
  }
}
