package io.hyperslab.tests.h5write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The field benchmark's options, and the files that they give. */
@Tag("reference")
class H5BlockBenchTest {
  @TempDir Path folder;

  private Tools.Result bench(String options) throws IOException {
    return Cli.run(
        "bench", "h5block", "-o", folder, "-b", 7, 3, 2, "-s", 3, List.of(options.split(" ", -1)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "-np 4 --ranks threads -n -posix --commit -a 0; (2, 6, 14) None None",
        "-np 2 --transport udp -lustre -a 4096 -c 5 2 1; (2, 3, 14) (1, 2, 5) None",
        "-np 3 --sync --deflate 2 --shuffle -c 5 2 2; (2, 3, 21) (2, 2, 5) 2"
      })
  void writesTheFieldThatIsSpecified(String options, String expected) throws IOException {
    assertThat(bench(options + " -w -r -i 2 --report lines").ok())
        .matches("h5block.write [0-9.]+ MiB/s\\Rh5block.read [0-9.]+ MiB/s\\R");
    String judge =
        """
        import h5py, sys, numpy as np
        with h5py.File(sys.argv[1]) as f:
            for s in range(3):
                d = f['Step#%d/Block/test/0' % s]
                k, j, i = np.indices(d.shape)
                assert (d[:] == ((s * 131 + k) * 131 + j) * 131 + i).all()
            print(d.shape, d.chunks, d.compression_opts)
        """;
    assertThat(Tools.python(judge, folder.resolve("1.h5"))).isEqualToIgnoringWhitespace(expected);
  }

  @Test
  void everyRepetitionLeavesItsNameForALaterRead() throws IOException {
    for (int run = 0; run < 2; run++) {
      bench("--ranks threads -i 3").ok();
      assertThat(folder.toFile().list()).containsExactlyInAnyOrder("0.h5", "1.h5", "2.h5");
      assertThat(Files.isSameFile(folder.resolve("0.h5"), folder.resolve("2.h5"))).isTrue();
    }
    assertThat(bench("--ranks threads -r -i 3").ok()).contains("read 2");
  }

  @Test
  void theReadTestFindsAWrongCell() throws IOException {
    assertThat(bench("--ranks threads -v 5").ok())
        .contains("write 0", "rank 1", "write mean", "transfer s");
    try (ArrayFile file =
        ArrayFile.open(folder.resolve("0.h5"), FileOptions.defaults().writable())) {
      file.writeDouble(file.variable("Step#2/Block/test/0"), -1, 1, 2, 9);
    }
    Tools.Result result = bench("--ranks threads -r");
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("step 2: cell (9, 2, 1) reads back as -1.0");
  }
}
