package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.tests.support.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Other projects' files, as h5py and netCDF-C read them. */
@Tag("reference")
class Hdf5CorpusTest {
  private static JsonObject h5py;
  private static JsonObject netCdfC;

  static List<Path> files() throws IOException {
    return Shared.files("corpus/h5");
  }

  /** Leaves out three whose types netCDF4-python lacks; h5py judges those. */
  static List<Path> netCdfFiles() throws IOException {
    return files().stream()
        .filter(path -> path.toString().endsWith(".nc"))
        .filter(path -> !path.toString().matches(".*(xplatform2_.|atomic_types)\\.nc"))
        .toList();
  }

  @BeforeAll
  static void askTheReferenceLibraries() throws IOException {
    h5py = Scripts.describe("hdf5", files());
    netCdfC = Scripts.describe("netcdf4", netCdfFiles());
  }

  @ParameterizedTest
  @MethodSource("files")
  void everyObjectEqualsH5pys(Path path) throws IOException {
    Description.assertEqual(path, "hdf5", h5py);
  }

  @Test
  void theFormatIsToldWithOrWithoutNcProperties() throws IOException {
    for (Path path : files()) {
      try (ArrayFile file = ArrayFile.open(path)) {
        // These two hold only types and attributes, so nothing marks them.
        boolean isMarked = path.toString().matches(".*(?<!xplatform2_.)\\.nc");
        assertThat(file.format()).as("%s", path).isEqualTo(isMarked ? NetCdf4.FORMAT : Hdf5.FORMAT);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("netCdfFiles")
  void everyVariableEqualsNetCdfCs(Path path) throws IOException {
    Description.assertEqual(path, "netcdf4", netCdfC);
  }
}
