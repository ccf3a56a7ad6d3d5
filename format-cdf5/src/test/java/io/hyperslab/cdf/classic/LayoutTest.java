package io.hyperslab.cdf.classic;

import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT8;
import static io.hyperslab.pack.Primitive.UINT16;
import static io.hyperslab.pack.Primitive.UINT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Where values lie in the file, and what each version refuses. */
class LayoutTest {
  private static final FileOptions NO_FILL = FileOptions.defaults().withoutFill();

  @TempDir Path folder;

  private Path path() {
    return folder.resolve("a: b \u00fc.nc");
  }

  private Sections sections() throws IOException {
    return HeaderParser.parse(HeaderInput.of(path(), Files.readAllBytes(path()))).sections();
  }

  @ParameterizedTest
  @CsvSource({"V1, 32", "V2, 32", "V5, 48"})
  void anEmptyFileIsItsHeader(Cdf format, long sizeBytes) throws IOException {
    ArrayFile.create(path(), format, Schema.builder().build()).close();
    assertThat(path()).hasSize(sizeBytes);
    assertThat(folder.toFile().list()).containsExactly(path().getFileName().toString());
  }

  @ParameterizedTest
  @CsvSource({"true, 12", "false, 6"})
  void onlyALoneRecordVariableIsUnpadded(boolean second, int recordBytes) throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Variable shorts = schema.variable("shorts", UINT16, time, schema.dimension("x", 3));
    if (second) {
      schema.variable("int", INT32, time);
    }
    try (ArrayFile file = ArrayFile.create(path(), Cdf.V5, schema.build())) {
      file.write(shorts, Region.at(0, 0).sized(2, 3), new int[] {1, 2, 3, 4, 5, 65534});
    }
    int start = (int) sections().recordStartBytes();
    ByteBuffer stored = ByteBuffer.wrap(Files.readAllBytes(path()));
    assertThat(stored.capacity()).isEqualTo(start + 2 * recordBytes);
    assertThat(stored.getShort(start + recordBytes)).isEqualTo((short) 4);
    assertThat(stored.getChar(start + 6)).isEqualTo((char) (second ? 65535 : 4));
  }

  @Test
  void aVariableOver4GiBCanBeFollowedOnlyInCdf5() throws IOException {
    var schema = Schema.builder();
    Variable large = schema.variable("large", INT32, schema.dimension("x", (1 << 30) + 1));
    Schema alone = schema.build();
    Variable next = schema.variable("next", INT32, schema.dimension("y", 2));
    assertThatThrownBy(() -> ArrayFile.create(path(), Cdf.V2, schema.build(), NO_FILL))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("CDF-2", "'large'", "4294967300", "CDF-5");
    assertThat(folder).isEmptyDirectory();

    try (ArrayFile file = ArrayFile.create(path(), Cdf.V5, schema.build(), NO_FILL)) {
      file.writeLong(large, 1, 0);
      file.writeLong(large, 2, 1 << 30);
      file.write(next, Slab.of(new int[] {3, 4}));
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(file.readInts(large, Region.at(0).sized(2).strided(1 << 30)))
          .containsExactly(1, 2);
      assertThat(file.readInts(next)).containsExactly(3, 4);
    }
    try (ArrayFile file = ArrayFile.create(path(), Cdf.V2, alone, NO_FILL.replacing())) {
      file.writeLong(large, 5, 1 << 30);
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(file.readLong(large, 1 << 30)).isEqualTo(5);
    }
  }

  private static Arguments refusal(Cdf format, String cause, Consumer<Schema.Builder> definer) {
    var schema = Schema.builder();
    definer.accept(schema);
    return Arguments.of(format, cause, schema.build());
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        refusal(Cdf.V2, "'u': UINT8 needs CDF-5", s -> s.variable("u", UINT8)),
        refusal(Cdf.V1, "'n': INT64 needs CDF-5", s -> s.attribute(Group.ROOT, "n", 1L)),
        refusal(Cdf.V5, "not a classic type", s -> s.variable("s", new ValueType.VariableString())),
        refusal(Cdf.V5, "group '/g'", s -> s.variable("g/v", INT32)),
        refusal(Cdf.V5, "only one dimension", s -> List.of("s", "t").forEach(s::unlimited)),
        refusal(Cdf.V5, "length 0", s -> s.dimension("x", 0)),
        refusal(Cdf.V1, "length 2147483645", s -> s.dimension("x", Integer.MAX_VALUE - 2)),
        refusal(Cdf.V5, "starts with a letter", s -> s.dimension("-x", 1)),
        refusal(Cdf.V5, "end with a space", s -> s.dimension("x ", 1)),
        refusal(Cdf.V5, "control character", s -> s.dimension("x\ny", 1)),
        refusal(Cdf.V5, "not 257", s -> s.dimension("x".repeat(257), 1)),
        refusal(
            Cdf.V5,
            "must come first",
            s -> s.variable("v", INT32, s.dimension("x", 1), s.unlimited("t"))),
        refusal(Cdf.V5, "past 2^62", s -> s.variable("v", INT32, s.dimension("x", 1L << 60))),
        refusal(
            Cdf.V1,
            "'c': it would begin at byte",
            s -> {
              Dimension x = s.dimension("x", 1 << 30);
              List.of("a", "b", "c").forEach(name -> s.variable(name, INT8, x));
            }));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("refusals")
  void saysWhatDoesNotFitAndChangesNothing(Cdf format, String cause, Schema schema)
      throws IOException {
    assertThatThrownBy(() -> ArrayFile.create(path(), format, schema, NO_FILL))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll(path().toString(), cause);
    assertThat(folder).isEmptyDirectory();
    try (ArrayFile file = ArrayFile.create(path(), format, Schema.builder().build(), NO_FILL)) {
      assertThatThrownBy(() -> file.define(schema)).hasMessageContaining(cause);
      file.commit();
    }
    assertThat(path()).hasSize(format == Cdf.V5 ? 48 : 32);
  }

  @Test
  void refusesMoreRecordsThanTheCountHolds() throws IOException {
    var schema = Schema.builder();
    Variable v = schema.variable("v", INT8, schema.unlimited("t"));
    try (ArrayFile file = ArrayFile.create(path(), Cdf.V2, schema.build())) {
      assertThatThrownBy(() -> file.writeLong(v, 1, Integer.MAX_VALUE))
          .hasMessageContaining("2147483648 records: the limit is 2147483647");
      assertThatThrownBy(() -> file.writeLong(v, 1, Long.MAX_VALUE - 1))
          .isInstanceOf(UnsupportedFeatureException.class);
      assertThat(file.recordCount()).isZero();
    }
  }

  @Test
  void followsAndReportsTheAlignmentHints() throws IOException {
    var schema = Schema.builder();
    schema.variable("fixed", INT8);
    schema.variable("record", INT8, schema.unlimited("t"));
    FileOptions hinted =
        NO_FILL
            .withHint(Cdf.DATA_ALIGNMENT, "1000")
            .withHint(Cdf.RECORD_ALIGNMENT, "4096")
            .withHint(Cdf.HEADER_ROOM, "0");
    try (ArrayFile file = ArrayFile.create(path(), Cdf.V1, schema.build(), hinted)) {
      assertThat(file.hints().asMap())
          .containsEntry("nc_var_align_size", "1000")
          .containsEntry("nc_record_align_size", "4096")
          .containsEntry("nc_header_room", Long.toString(1000 - file.headerBytes()));
    }
    assertThat(sections()).isEqualTo(new Sections(1000, 4, 4096, 1));
    FileOptions wrong = NO_FILL.replacing().withHint(Cdf.DATA_ALIGNMENT, "1M");
    assertThatThrownBy(() -> ArrayFile.create(path(), Cdf.V1, schema.build(), wrong))
        .hasMessageContainingAll("nc_var_align_size", "'1M'");
  }

  @Test
  void storesNamesInNfcAndFindsThemInEitherForm() throws IOException {
    String composed = "caf\u00e9";
    String decomposed = "cafe\u0301";
    var schema = Schema.builder();
    Variable given = schema.variable(decomposed, INT32, schema.dimension(decomposed, 1));
    schema.attribute(given, "a", 1);
    try (ArrayFile file = ArrayFile.create(path(), Cdf.V1, schema.build())) {
      file.writeLong(given, 7, 0);
      assertThat(file.variables()).extracting(Variable::name).containsExactly(composed);
      assertThat(file.readInts(file.variable(composed))).containsExactly(7);
      assertThat(file.attributes(given)).containsExactly(Attribute.of("a", 1));
    }
  }
}
