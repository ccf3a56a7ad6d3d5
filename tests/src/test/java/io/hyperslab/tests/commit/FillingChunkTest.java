package io.hyperslab.tests.commit;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the unfiltered chunk that a killed logger was filling. */
class FillingChunkTest {
  @TempDir Path folder;
  private Path killed;
  private Variable level;

  /** Commits 1 to 6 in chunks of four, and writes an uncommitted 7. */
  @BeforeEach
  void killALogger() throws IOException {
    Schema.Builder schema = Schema.builder();
    Encoding encoding = Encoding.defaults().withChunk(Shape.of(4)).withShuffle().withDeflate(1);
    level = schema.variable("level", INT32, encoding, schema.unlimited("time"));
    Path path = folder.resolve("a.nc");
    try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.fillValue(level, -1).build())) {
      for (int value = 1; value <= 6; value++) {
        file.append().set(level, value).commit();
      }
      file.writeLong(level, 7, 6);
      killed = Files.copy(path, folder.resolve("killed.nc"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itsUncommittedValuesNeverShow(boolean overwritesFirst) throws IOException {
    try (var file = ArrayFile.open(killed, FileOptions.defaults().writable())) {
      if (overwritesFirst) {
        file.writeLong(level, 5, 4);
      }
      file.extend(level, Shape.of(8));
    }
    try (var file = ArrayFile.open(killed)) {
      assertThat(file.readInts(level)).containsExactly(1, 2, 3, 4, 5, 6, -1, -1);
    }
  }

  @Test
  @Tag("reference")
  void otherLibrariesReadItAndAppendToIt() throws IOException {
    String script =
        """
        import h5py, netCDF4, sys
        with h5py.File(sys.argv[1]) as f:
            print([f['level'].id.get_chunk_info(i).filter_mask for i in (0, 1)])
        with netCDF4.Dataset(sys.argv[1], 'a') as f:
            f['level'][6:9] = [70, 80, 90]
        """;
    assertThat(Tools.python(script, killed)).isEqualTo("[0, 3]\n");
    assertThat(Tools.run("ncdump", killed).ok()).contains("1, 2, 3, 4, 5, 6, 70, 80, 90");
    try (var file = ArrayFile.open(killed)) {
      assertThat(file.readInts(level)).containsExactly(1, 2, 3, 4, 5, 6, 70, 80, 90);
    }
  }
}
