package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.hyperslab.array.ArrayFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The structures, types and filters that the corpus lacks, as the reference libraries write them.
 */
@Tag("reference")
class GeneratedFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "superblocks, hdf5, 13",
    "indexes, hdf5, 3",
    "filters, hdf5, 1",
    "groups, hdf5, 4",
    "types, hdf5, 3",
    "netcdf, netcdf4, 2"
  })
  void everythingReadsAsInTheReferenceLibrary(String set, String view, int count)
      throws IOException {
    List<Path> files = Scripts.generate(folder, set);
    assertThat(files).hasSize(count);
    JsonObject references = Scripts.describe(view, files);
    for (Path path : files) {
      Description.assertEqual(path, view, references);
      try (ArrayFile file = ArrayFile.open(path)) {
        assertThat(file.format().id()).as("the format of %s", path).isEqualTo(view);
      }
    }
  }
}
