package io.hyperslab.cdf.classic;

import static io.hyperslab.cdf.classic.Raw.CDF1;
import static io.hyperslab.cdf.classic.Raw.CDF5;
import static io.hyperslab.cdf.classic.Raw.bytes;
import static io.hyperslab.cdf.classic.Raw.dimension;
import static io.hyperslab.cdf.classic.Raw.variable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.CorruptFileException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DamagedFileTest {
  private static final byte[] NONE = bytes(0, 0);
  private static final byte[] T_AND_X = bytes(10, 2, dimension('t', 0), dimension('x', 2));

  @TempDir Path folder;

  private static Arguments fault(String cause, long offset, Object... header) {
    return Arguments.of(cause, offset, bytes(header));
  }

  private static byte[] variables(int records, Object... variables) {
    return bytes(CDF1, records, T_AND_X, NONE, 11, variables.length, bytes(variables));
  }

  private static byte[] huge(long records, long first, long second) {
    byte[] axes = bytes(10, 2L, 1L, "y\0\0\0", first, 1L, "x\0\0\0", second);
    return bytes(CDF5, records, axes, 0, 0L, 11, 1L, 1L, "a\0\0\0", 2L, 0L, 1L, 0, 0L, 4, 0L, 512L);
  }

  static Stream<Arguments> faults() {
    byte[] attribute = bytes(1, "a\0\0\0", 4, 1, 7);
    return Stream.of(
        fault("version is 3", 3, 0x43444603),
        fault("signature of none", 0, "GRIB"),
        fault("record count is negative", 4, CDF5, -2L),
        fault("dimensions has tag 11", 8, CDF1, 0, 11, 1),
        fault("2147483647 dimensions are more", 12, CDF1, 0, 10, Integer.MAX_VALUE),
        fault("length is negative", 16, CDF5, 0L, 10, -1L),
        fault("the limit is 65536", 16, CDF1, 0, 10, 1, 1 << 30),
        fault("but the file ends at byte 600", 20, CDF1, 0, 10, 1, 60_000),
        fault("name is empty", 16, CDF1, 0, 10, 1, 0),
        fault("'x' is defined twice", 28, CDF1, 0, 10, 2, dimension('x', 1), dimension('x', 2)),
        fault("second unlimited", 28, CDF1, 0, 10, 2, dimension('s', 0), dimension('t', 0)),
        fault("type 7, which CDF-1 lacks", 32, CDF1, 0, NONE, 12, 1, 1, "a\0\0\0", 7),
        fault("more than the file holds", 36, CDF1, 0, NONE, 12, 1, 1, "a\0\0\0", 6, 1 << 30),
        fault("'a' is defined twice", 44, CDF1, 0, NONE, 12, 2, attribute, attribute),
        fault("1025 dimensions", 64, variables(0, bytes(1, "a\0\0\0", 1025))),
        fault("dimension 2, but only 2", 68, variables(0, variable('a', 4, 512, 2))),
        fault("but not first", 72, variables(0, variable('a', 4, 512, 1, 0))),
        fault("type 0", 76, variables(0, variable('a', 0, 512))),
        fault("at byte 8, in the header", 84, variables(0, variable('a', 4, 8))),
        fault("defined twice", 88, variables(0, variable('a', 4, 512), variable('a', 4, 516))),
        fault(
            "before the header ends",
            88,
            variables(0, variable('a', 4, 88), variable('b', 4, 512))),
        fault("ends at 520", 120, variables(0, variable('a', 4, 512, 1), variable('b', 4, 516))),
        fault("ends at 516", 124, variables(1, variable('a', 4, 512, 0), variable('b', 4, 520, 0))),
        fault(
            "the records begin at byte 516",
            124,
            variables(1, variable('a', 4, 512, 1), variable('b', 4, 516, 0))),
        fault("ends past 2^62", 88, huge(0, 1L << 40, 1L << 40)),
        fault("ends past 2^62", 88, huge(0, 1L << 30, 1L << 30)),
        fault("records end past 2^62", 4, huge(1L << 40, 0, 1L << 40)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void namesThePathTheOffsetAndTheCause(String cause, long offset, byte[] header)
      throws IOException {
    Path path = Raw.write(folder.resolve("damaged.nc"), header, 600);
    assertThatThrownBy(() -> ArrayFile.open(path))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageStartingWith(path + " at byte " + offset + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void refusesAHeaderCutAtAnyByte() throws IOException {
    byte[] header = variables(0, variable('a', 4, 512, 1));
    for (int length = 0; length < header.length; length++) {
      Path path = Files.write(folder.resolve("cut.nc"), Arrays.copyOf(header, length));
      assertThatThrownBy(() -> ArrayFile.open(path)).isInstanceOf(CorruptFileException.class);
    }
  }

  @Test
  void missingDataIsAnErrorAndNeverZeros() throws IOException {
    byte[] header = variables(3, variable('a', 4, 512, 0, 1));
    Path path = Raw.write(folder.resolve("short.nc"), header, 512, 1, 2, 3, 4, 5);
    try (ArrayFile file = ArrayFile.open(path)) {
      Variable a = file.variable("a");
      assertThat(file.readInts(a, Region.at(0, 0).sized(2, 2))).containsExactly(1, 2, 3, 4);
      assertThatThrownBy(() -> file.readInts(a))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContainingAll("at byte 532", "cut short", "'/a'", "536");
    }
    assertThatThrownBy(() -> ArrayFile.open(path, FileOptions.defaults().writable()))
        .hasMessageContaining("cut short");
    assertThat(path).hasSize(532);
  }

  @Test
  void everyRankHearsOfTheDamage() throws IOException {
    Path path = Raw.write(folder.resolve("damaged.nc"), bytes(CDF1, 0, 11, 1), 600);
    Ranks.threads(3)
        .run(world ->
            assertThatThrownBy(() -> ArrayFile.open(world, path))
                .hasMessageContainingAll("at byte 8", "has tag 11"));
  }
}
