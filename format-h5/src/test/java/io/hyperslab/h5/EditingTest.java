package io.hyperslab.h5;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.CorruptFileException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the writer refuses, and what it keeps safe when it does. */
class EditingTest {
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();
  private static final Encoding DEFLATED = Encoding.defaults().withDeflate(1);

  @TempDir Path folder;

  private static Schema schema(Consumer<Schema.Builder> definitions) {
    Schema.Builder schema = Schema.builder();
    definitions.accept(schema);
    return schema.build();
  }

  private ArrayFile create(Format format, Consumer<Schema.Builder> definitions) throws IOException {
    return ArrayFile.create(folder.resolve("a"), format, schema(definitions));
  }

  @Test
  void aRefusedDefinitionChangesNothing() throws IOException {
    var refusals = new LinkedHashMap<String, Consumer<Schema.Builder>>();
    refusals.put("named dimension", s -> s.variable("v", INT32, Dimension.anonymous(2)));
    refusals.put("no FLOAT16", s -> s.variable("v", Primitive.FLOAT16));
    refusals.put("keeps that name", s -> s.attribute(Group.ROOT, "_NCProperties", "x"));
    refusals.put("starts with a letter", s -> s.group("-g"));
    refusals.put("at most 256 bytes", s -> s.dimension("x".repeat(257), 1));
    refusals.put("in no group above it", s -> s.variable("v", INT32, s.dimension("g/x", 1)));
    refusals.put("cannot share a name", s -> s.dimension(s.group("g").name(), 1));
    refusals.put(
        "2^60",
        s -> s.variable("v", INT32, s.dimension("x", 1L << 40), s.dimension("y", 1L << 20)));
    refusals.put(
        "choose larger chunks",
        s ->
            s.variable(
                "v",
                INT32,
                Encoding.defaults().withChunk(Shape.of(1)),
                s.dimension("x", 1L << 40)));
    refusals.put(
        "its chunks",
        s ->
            s.variable(
                "v", INT32, Encoding.defaults().withChunk(Shape.of(1L << 31)), s.unlimited("t")));
    try (ArrayFile file = create(NetCdf4.FORMAT, _ -> {})) {
      refusals.forEach((reason, bad) ->
          assertThatThrownBy(() -> file.define(schema(bad.andThen(s -> s.group("fine")))))
              .isInstanceOf(UnsupportedFeatureException.class)
              .hasMessageContaining(reason));
      file.commit();
      assertThat(file.links()).isEmpty();
      assertThat(file.dimensions(Group.ROOT)).isEmpty();
    }
  }

  @Test
  void severalRanksGrowAndFilterOnlyTogether() throws IOException {
    Schema schema =
        schema(s -> {
          s.variable("growing", INT32, Dimension.anonymousUnlimited());
          s.variable("packed", INT32, DEFLATED, Shape.of(2));
        });
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, folder.resolve("a"), Hdf5.FORMAT, schema)) {
            Variable growing = file.variable("growing");
            assertThatThrownBy(() -> file.writeLong(growing, 1, 0))
                .hasMessageContaining("call extend first");
            assertThatThrownBy(() -> file.writeLong(file.variable("packed"), 1, 0))
                .hasMessageContaining("call writeAll");
            file.extend(growing, Shape.of(3));
            file.writeLong(growing, 5 + world.rank(), world.rank());
            file.commit();
            assertThat(file.readInts(growing)).containsExactly(5, 6, 0);
          }
        });
  }

  @Test
  void theFillValueCanChangeUntilThereIsData() throws IOException {
    try (ArrayFile file =
        create(NetCdf4.FORMAT, s -> s.variable("v", INT32, s.dimension("x", 2)))) {
      Variable v = file.variable("v");
      assertThat(file.readInts(v)).containsOnly(-2147483647);
      file.define(v, Attribute.of(Attribute.FILL_VALUE, 9));
      file.writeLong(v, 1, 0);
      assertThatThrownBy(() -> file.define(v, Attribute.of(Attribute.FILL_VALUE, 8)))
          .hasMessageContaining("cannot change");
      file.commit();
      assertThat(file.readInts(v)).containsExactly(1, 9);
    }
  }

  @Test
  void abortLeavesTheLastCommitAndNoneOfItsOwnBytes() throws IOException {
    ArrayFile first =
        create(Hdf5.FORMAT, s -> s.variable("v", INT32, Dimension.anonymousUnlimited()));
    Variable v = first.variable("v");
    first.writeLong(v, 1, 0);
    first.close();
    long committedBytes = Files.size(first.path());
    ArrayFile file = ArrayFile.open(first.path(), WRITABLE);
    file.write(v, Region.at(1).sized(5000), IntStream.range(1, 5001).toArray());
    file.abort();
    assertThat(file.path()).hasSize(committedBytes);
    try (ArrayFile again = ArrayFile.open(file.path(), WRITABLE)) {
      again.extend(v, Shape.of(5001));
      assertThat(IntStream.of(again.readInts(v)).sum()).isOne();
    }
  }

  @Test
  void aReaderOfAnEarlierCommitIsUndisturbed() throws IOException {
    try (ArrayFile file =
        create(
            Hdf5.FORMAT,
            s ->
                s.variable(
                    "v", INT32, DEFLATED.withChunk(Shape.of(3)), Dimension.anonymousUnlimited()))) {
      Variable v = file.variable("v");
      file.write(v, Region.at(0).sized(200), IntStream.range(0, 200).toArray());
      file.commit();
      try (ArrayFile reader = ArrayFile.open(file.path())) {
        assertThat(reader.shape(v)).isEqualTo(Shape.of(200));
        for (int i = 200; i < 400; i++) {
          file.writeLong(v, i, i);
          file.commit();
        }
        assertThat(reader.readInts(v)).isEqualTo(IntStream.range(0, 200).toArray());
        reader.refresh();
        assertThat(reader.readInts(v)).isEqualTo(IntStream.range(0, 400).toArray());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void writingAFilteredChunkRowByRowWastesLittle(int rankCount) throws IOException {
    Path path = folder.resolve("a");
    Schema schema = schema(s -> s.variable("v", INT32, DEFLATED, Shape.of(100, 100)));
    int[] noise = new Random(1).ints(10_000).toArray();
    Ranks.threads(rankCount)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path, Hdf5.FORMAT, schema)) {
            for (int row = world.rank(); row < 100; row += rankCount) {
              file.writeAll(
                  file.variable("v"),
                  Region.at(row, 0).sized(1, 100),
                  Slab.of(noise).slice(400L * row, 400));
            }
            assertThat(file.readInts(file.variable("v"))).isEqualTo(noise);
          }
        });
    assertThat(Files.size(path)).isLessThan(rankCount == 1 ? 43_000 : 200_000);
  }

  @Test
  void aFileCutShortIsRefusedUnchanged() throws IOException {
    create(Hdf5.FORMAT, s -> s.variable("v", INT32, Dimension.anonymous(5000))).close();
    Path path = folder.resolve("a");
    byte[] cut = Arrays.copyOf(Files.readAllBytes(path), 3000);
    Files.write(path, cut);
    assertThatThrownBy(() -> ArrayFile.open(path, WRITABLE))
        .isInstanceOf(CorruptFileException.class);
    assertThat(path).hasBinaryContent(cut);
  }
}
