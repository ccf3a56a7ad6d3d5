package io.hyperslab.cdf;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A definition that moves a classic file's data is published by the commit, like any other. */
class MovedDataTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1, false", "1, true", "2, false", "2, true"})
  void nothingShowsUntilTheCommit(int rankCount, boolean commits) throws IOException {
    Path path = folder.resolve("a.nc");
    Schema.Builder schema = Schema.builder();
    Variable old = schema.variable("old", INT32, schema.unlimited("time"));
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, schema.build())) {
      file.append().set(old, 7).commit();
    }
    byte[] before = Files.readAllBytes(path);
    FileOptions options = FileOptions.defaults().writable().publishingOnCommit();
    Ranks.threads(rankCount)
        .run(world -> {
          try (ArrayFile file = ArrayFile.open(world, path, options)) {
            file.writeAll(old, Region.at(1).sized(1), Slab.of(new int[] {8}));
            file.rename(old, "renamed");
            for (String name : new String[] {"a", "b"}) {
              Schema.Builder added = Schema.builder();
              added.variable(name, INT32, file.dimension("time"));
              file.define(added.build());
            }
            assertThat(Files.readAllBytes(path)).startsWith(before);
            assertThatThrownBy(() -> ArrayFile.open(path, options)).hasMessageContaining("already");
            if (commits) {
              file.commit();
            }
            file.abort();
          }
        });
    assertThat(folder.toFile().list()).containsExactly("a.nc");
    if (commits) {
      try (ArrayFile file = ArrayFile.open(path, options)) {
        assertThat(file.variables()).map(Variable::name).containsExactly("renamed", "a", "b");
        assertThat(file.readInts(file.variable("renamed"))).containsExactly(7, 8);
      }
    } else {
      assertThat(path).hasBinaryContent(before);
    }
  }
}
