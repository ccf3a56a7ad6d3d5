package io.hyperslab.h5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that h5py and netCDF-C wrote; see fixtures.py. */
class FixturesTest {
  @TempDir Path folder;

  /** Copies a fixture into a folder. */
  static Path fixture(String name, Path folder) throws IOException {
    try (InputStream bytes = FixturesTest.class.getResourceAsStream(name)) {
      Files.copy(bytes, folder.resolve(name));
    }
    return folder.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"earliest.h5", "latest.h5"})
  void everyLayoutAndFilterIsRead(String name) throws IOException {
    assertRamps(fixture(name, folder));
  }

  @Test
  void netCdfCsDimensionsAndConventionsAreFollowed() throws IOException {
    try (ArrayFile file = ArrayFile.open(fixture("station.nc", folder))) {
      assertThat(file.format()).isEqualTo(NetCdf4.FORMAT);
      Variable t = file.variable("air/t");
      assertThat(t.dimensions()).extracting(Dimension::path).containsExactly("/time", "/level");
      assertThat(file.readDecoded(t))
          .containsExactly(280, 281.5, 283, 284.5, Double.NaN, Double.NaN);
    }
  }

  @Test
  void aFileInsideAZipFileIsReadButNotWritten() throws IOException {
    Path archive = folder.resolve("files.zip");
    try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
      fixture("latest.h5", zip.getPath("/"));
    }
    try (FileSystem zip = FileSystems.newFileSystem(archive)) {
      Path inside = zip.getPath("latest.h5");
      assertRamps(inside);
      assertThatThrownBy(() -> ArrayFile.open(inside, FileOptions.defaults().writable()))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("can only be read");
      assertThatThrownBy(
              () -> ArrayFile.create(zip.getPath("new.h5"), Hdf5.FORMAT, Schema.builder().build()))
          .isInstanceOf(UnsupportedFeatureException.class);
      try (var entries = Files.list(zip.getPath("/"))) {
        assertThat(entries.count()).isEqualTo(1);
      }
    }
  }

  private static void assertRamps(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      Group ramps = file.group("ramps");
      assertThat(file.variables(ramps)).hasSize(10);
      for (Variable ramp : file.variables(ramps)) {
        assertThat(file.readInts(ramp)).as("%s", ramp).isEqualTo(IntStream.range(0, 63).toArray());
        assertThat(file.readInts(ramp, Region.at(3, 7).sized(2, 2)))
            .containsExactly(34, 35, 43, 44);
      }
      assertThat(file.readLong(file.variable("alias"), 6, 8)).isEqualTo(62);
      assertThat(file.attribute(Group.ROOT, "title").orElseThrow().text()).isEqualTo("Ångström");
      assertThat(file.attributes(ramps)).hasSize(12);
      assertThat(file.attribute(ramps, "a11").orElseThrow().numbers().getLong(0)).isEqualTo(11);
      assertThat(file.attribute(ramps, "a12")).isEmpty();
    }
  }
}
