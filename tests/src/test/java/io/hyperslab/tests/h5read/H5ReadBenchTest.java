package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("reference")
class H5ReadBenchTest {
  @TempDir Path folder;

  private static List<String> cases(String lines) {
    return lines.lines().map(line -> line.replaceAll(" [0-9.]+", "")).toList();
  }

  @Test
  void printsThePeersCasesAndFindsAWrongCell() throws IOException {
    String peer = Files.readString(Shared.project().resolve("bench/peers/h5read.py"));
    Tools.python(peer, "make", folder, 70, 200);
    List<Object> bench = List.of("bench", "h5read", "--ranks", "threads", "--report", "lines");
    assertThat(cases(Cli.run(bench, folder).ok()))
        .hasSize(8)
        .isEqualTo(cases(Tools.python(peer, "read", folder)));

    String spoil = "import h5py, sys; h5py.File(sys.argv[1], 'a')['deflated'][69, 2, 3] = -1";
    Tools.python(spoil, folder.resolve("cubes.h5"));
    assertThat(Cli.run(bench, folder).err()).contains("cell (69, 2, 3) reads as -1.0");
  }
}
