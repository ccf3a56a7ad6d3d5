package io.hyperslab.h5;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists of filters, chunks on their way through helpers, rounding, and moving stored chunks. */
class CompressedWritesTest {
  private static final int CHUNK = 1 << 14;
  private static final Encoding CHUNKED = Encoding.defaults().withChunk(Shape.of(CHUNK));

  @TempDir Path folder;

  @Test
  void namedFiltersKeepTheirOrderAndOneCompression() {
    Encoding deflated = Encoding.defaults().withFletcher32().withDeflate(4).withShuffle();
    assertThat(deflated).hasToString("default layout, shuffle, deflate 4, fletcher32");
    assertThat(deflated.withZstandard(3))
        .hasToString("default layout, shuffle, zstandard 3, fletcher32");
    assertThat(deflated.withLz4().withDeflate(0))
        .isEqualTo(Encoding.defaults().withShuffle().withFletcher32());
    var netCdfOrder =
        List.of(Filter.of(Filter.FLETCHER32), Filter.of(Filter.SHUFFLE), Filter.of(40_000));
    assertThat(deflated.withFilters(netCdfOrder).withDeflate(1).filters())
        .hasToString("[fletcher32, shuffle, deflate 1]");
  }

  @Test
  void anUnknownFilterIsStoredAsListedAndSkippedByNewChunks() throws IOException {
    Encoding listed =
        CHUNKED.withFilters(
            List.of(
                Filter.of(Filter.SHUFFLE),
                new Filter(40_000, "ours", 0, List.of(1, -2, 3)),
                Filter.of(Filter.LZ4)));
    int[] values = IntStream.range(0, CHUNK).toArray();
    try (ArrayFile file = ArrayFile.create(path(), Hdf5.FORMAT, schema(INT32, listed, CHUNK))) {
      file.write(file.variable("v"), values);
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(file.variable("v").encoding()).isEqualTo(listed);
      assertThat(file.readInts("v")).isEqualTo(values);
      assertThat(chunks(file, file.variable("v"))).singleElement().asString().endsWith("mask 2");
      assertThat(file.storedBytes(file.variable("v"))).isBetween(1L, CHUNK / 4L);
    }
  }

  @Test
  void readsSeeChunksOnTheirWayAndTheFileDoesNotDependOnTiming() throws IOException {
    for (int seed = 0; seed < 3; seed++) {
      writeAtRandom(seed, 1);
      assertThat(Arrays.mismatch(writeAtRandom(seed, 4), writeAtRandom(seed, 4))).isEqualTo(-1);
    }
  }

  private byte[] writeAtRandom(int seed, int threads) throws IOException {
    Random random = new Random(seed);
    int[] model = new int[20 * CHUNK + 77];
    Schema schema = schema(INT32, CHUNKED.withShuffle().withDeflate(1), model.length);
    var options = FileOptions.defaults().replacing().withHint("h5_threads", "" + threads);
    try (ArrayFile file = ArrayFile.create(path(), Hdf5.FORMAT, schema, options)) {
      Variable v = file.variable("v");
      for (int step = 0; step < 60; step++) {
        int unit = random.nextBoolean() ? CHUNK : 1;
        int from = random.nextInt(model.length) / unit * unit;
        int count = Math.min(model.length - from, random.nextInt(1, 5 * CHUNK / unit) * unit);
        Region region = Region.at(from).sized(count);
        if (random.nextInt(3) == 0) {
          assertThat(
                  Arrays.mismatch(
                      file.readInts(v, region), Arrays.copyOfRange(model, from, from + count)))
              .isEqualTo(-1);
        } else {
          int[] values = random.ints(count, 0, 9).toArray();
          System.arraycopy(values, 0, model, from, count);
          file.write(v, region, values);
          Arrays.fill(values, -1); // The caller's memory is its own again.
        }
        if (random.nextInt(20) == 0) {
          file.commit();
        }
      }
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(Arrays.mismatch(file.readInts("v"), model)).isEqualTo(-1);
    }
    return Files.readAllBytes(path());
  }

  @Test
  void ranksFilterManyRoundsOnSeveralThreads() throws IOException {
    int[] values = IntStream.range(0, 600 * CHUNK).toArray();
    Schema schema = schema(INT32, CHUNKED.withShuffle().withLz4(), values.length);
    var options = FileOptions.defaults().withHint("h5_threads", "2");
    Ranks.threads(2)
        .run(ranks -> {
          int split = 550 * CHUNK + 5;
          int from = ranks.rank() == 0 ? 0 : split;
          int[] own = Arrays.copyOfRange(values, from, from == 0 ? split : values.length);
          try (ArrayFile file = ArrayFile.create(ranks, path(), Hdf5.FORMAT, schema, options)) {
            file.writeAll(file.variable("v"), Region.at(from).sized(own.length), own);
          }
        });
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(Arrays.mismatch(file.readInts("v"), values)).isEqualTo(-1);
    }
  }

  @Test
  void roundingKeepsItsBoundAndSparesWhatIsNoOrdinaryNumber() throws IOException {
    float fill = 9.96921e36f;
    float[] special = {fill, Float.NaN, Float.NEGATIVE_INFINITY, Float.MAX_VALUE, -0f};
    var schema = Schema.builder();
    schema.variable("v", FLOAT32, Encoding.defaults().withBitRound(7), schema.dimension("x", 1005));
    try (ArrayFile file = ArrayFile.create(path(), NetCdf4.FORMAT, schema.build())) {
      file.write(file.variable("v"), Region.at(0).sized(5), special);
    }
    double[] values = new Random(1).doubles(1000, -1e6, 1e6).map(x -> (float) x).toArray();
    try (ArrayFile file = ArrayFile.open(path(), FileOptions.defaults().writable())) {
      Variable v = file.variable("v");
      assertThat(v.encoding().bitRound()).hasValue(7);
      file.write(v, Region.at(5).sized(1000), values);
      float[] read = file.readFloats(v);
      assertThat(Arrays.equals(read, 0, 5, special, 0, 5)).isTrue();
      for (int i = 0; i < values.length; i++) {
        assertThat(Math.abs(read[5 + i] / values[i] - 1)).isLessThanOrEqualTo(0x1p-8);
        assertThat(Float.floatToRawIntBits(read[5 + i]) & 0xffff).isZero();
      }
      assertThatThrownBy(() -> file.plan(v)).hasMessageContaining("rounded to 7 bits");
      file.commit();
    }
  }

  @Test
  void onlyFloatsRoundAndOnlyToTheBitsThatTheyHave() {
    for (Primitive type : List.of(INT32, FLOAT32)) {
      Schema schema = schema(type, CHUNKED.withBitRound(24), 9);
      assertThatThrownBy(() -> ArrayFile.create(path(), Hdf5.FORMAT, schema))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("'/v'", "cannot be rounded to 24 bits");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void storedChunksMoveAsTheyAre(int size) throws IOException {
    Path source = folder.resolve("source.h5");
    Schema schema = schema(INT32, CHUNKED.withShuffle().withZstandard(1), 9 * CHUNK);
    try (ArrayFile file = ArrayFile.create(source, Hdf5.FORMAT, schema)) {
      file.write(
          file.variable("v"),
          Region.at(CHUNK + 9).sized(4 * CHUNK),
          IntStream.range(0, 4 * CHUNK).toArray());
    }
    Variable v = schema.variables().getFirst();
    Ranks.threads(size)
        .run(ranks -> {
          try (ArrayFile in = ArrayFile.open(ranks, source);
              ArrayFile out = ArrayFile.create(ranks, path(), Hdf5.FORMAT, in.schema())) {
            var other = Schema.builder();
            Variable w = other.variable("w", INT32, CHUNKED.withZstandard(1), Shape.of(9 * CHUNK));
            out.define(other.build());
            assertThat(StoredChunks.canMove(in, v, out, w)).isFalse();
            long[] done = {0};
            StoredChunks.move(in, v, out, v, (chunks, _) -> done[0] = chunks);
            assertThat(done[0]).isEqualTo(5);
          }
        });
    try (ArrayFile in = ArrayFile.open(source);
        ArrayFile out = ArrayFile.open(path())) {
      assertThat(chunks(out, v)).hasSize(5).isEqualTo(chunks(in, v));
      assertThat(Arrays.mismatch(out.readInts(v), in.readInts(v))).isEqualTo(-1);
    }
  }

  private static List<String> chunks(ArrayFile file, Variable variable) throws IOException {
    var lines = new ArrayList<String>();
    StoredChunks.forEach(
        file,
        variable,
        chunk ->
            lines.add(
                chunk.position() + " " + chunk.sizeBytes() + " mask " + chunk.skippedFilters()));
    return lines;
  }

  private static Schema schema(Primitive type, Encoding encoding, long length) {
    var schema = Schema.builder();
    schema.variable("v", type, encoding, Shape.of(length));
    return schema.build();
  }

  private Path path() {
    return folder.resolve("a.h5");
  }
}
