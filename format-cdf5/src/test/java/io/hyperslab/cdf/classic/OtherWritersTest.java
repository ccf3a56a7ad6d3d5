package io.hyperslab.cdf.classic;

import static io.hyperslab.cdf.classic.Raw.CDF1;
import static io.hyperslab.cdf.classic.Raw.bytes;
import static io.hyperslab.cdf.classic.Raw.dimension;
import static io.hyperslab.cdf.classic.Raw.variable;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that are odd, as other libraries write them, and still good. */
class OtherWritersTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();

  @TempDir Path folder;

  private Path withDimensionName(Object... name) throws IOException {
    byte[] header = bytes(CDF1, 0, 10, 1, bytes(name), 5, 0, 0, 0, 0);
    return Files.write(folder.resolve("name.nc"), header);
  }

  private Path withRecords(int count, byte[] variables, Object... data) throws IOException {
    byte[] header = bytes(CDF1, count, 10, 1, dimension('t', 0), 0, 0, 11, variables);
    return Raw.write(folder.resolve("records.nc"), header, 128, data);
  }

  @Test
  void readsANamePaddedWithOtherBytesAndPadsWithZeros() throws IOException {
    Path path = withDimensionName(1, "x000");
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      assertThat(file.length(file.dimension("x"))).isEqualTo(5);
      file.define(Group.ROOT, Attribute.of("a", "b"));
    }
    assertThat(Files.readAllBytes(path))
        .isEqualTo(
            bytes(CDF1, 0, 10, 1, dimension('x', 5), 12, 1, 1, "a\0\0\0", 2, 1, "b\0\0\0", 0, 0));
  }

  @Test
  void aNameEndsAtANulThatItsLengthCounts() throws IOException {
    try (ArrayFile file = ArrayFile.open(withDimensionName(4, "lat\0"))) {
      assertThat(file.dimensions(Group.ROOT)).extracting(Dimension::name).containsExactly("lat");
    }
  }

  @Test
  void aNameThatIsNotUtf8KeepsItsBytesWhenTheHeaderChanges() throws IOException {
    Path path = withDimensionName(4, "caf\u00e9");
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      file.define(Group.ROOT, Attribute.of("a", "b"));
    }
    assertThat(Files.readAllBytes(path)).containsSequence(bytes(4, "caf\u00e9"));
  }

  @Test
  void aStreamedFileHasAsManyRecordsAsFitAndCanGrow() throws IOException {
    Path path = withRecords(-1, bytes(1, variable('a', 4, 128, 0)), 7, 8, 9, "xx");
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      Variable a = file.variable("a");
      assertThat(file.readInts(a)).containsExactly(7, 8, 9);
      file.writeLong(a, 10, 3);
      try (ArrayFile reader = ArrayFile.open(path)) {
        assertThat(reader.recordCount()).isEqualTo(3);
      }
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(file.variable("a"))).containsExactly(7, 8, 9, 10);
    }
  }

  @Test
  void appendsWhereEmptyRecordVariablesShareOneOffset() throws IOException {
    Path path = withRecords(0, bytes(2, variable('a', 4, 128, 0), variable('b', 4, 128, 0)));
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      file.append().set(file.variable("a"), 1).set(file.variable("b"), 2).commit();
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(file.variable("a"))).containsExactly(1);
      assertThat(file.readInts(file.variable("b"))).containsExactly(2);
    }
  }

  @Test
  void keepsGapsBetweenFixedVariablesAndALastValueWithoutPadding() throws IOException {
    Path path =
        withRecords(0, bytes(2, variable('a', 4, 128), variable('b', 3, 136)), 1, -1, "\0\2");
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      file.define(Group.ROOT, Attribute.of("history", "x".repeat(500)));
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readLong(file.variable("a"))).isEqualTo(1);
      assertThat(file.readLong(file.variable("b"))).isEqualTo(2);
    }
  }
}
