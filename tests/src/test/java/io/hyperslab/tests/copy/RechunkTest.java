package io.hyperslab.tests.copy;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cuts and new chunks, beside a plain loop, with buffers so small that every way is taken. */
class RechunkTest {
  private static final List<String> AXES = List.of("t", "y", "x");
  private static final FileOptions NO_CACHE =
      FileOptions.defaults().withHint("h5_chunk_cache_size", "0");

  @TempDir Path folder;

  /** Each element of "v" holds its own index, and each of "s" that of its first two axes. */
  private Path source(String name, Format format, Shape shape, Encoding encoding, boolean grows)
      throws IOException {
    var schema = Schema.builder();
    Dimension t = grows ? schema.unlimited("t") : schema.dimension("t", shape.length(0));
    Dimension y = schema.dimension("y", shape.length(1));
    Variable v =
        schema.variable("v", INT32, encoding, t, y, schema.dimension("x", shape.length(2)));
    boolean hasText = !(format instanceof Cdf) && shape.elementCount() < 10_000;
    if (hasText) {
      schema.variable("s", new ValueType.VariableString(), t, y);
    }
    Path path = folder.resolve(name);
    try (ArrayFile file = ArrayFile.create(path, format, schema.build())) {
      file.write(v, shape.whole(), IntStream.range(0, (int) shape.elementCount()).toArray());
      Shape rows = Shape.of(shape.length(0), shape.length(1));
      if (hasText) {
        List<String> texts =
            LongStream.range(0, rows.elementCount()).mapToObj(Long::toString).toList();
        file.writeStrings(file.variable("s"), rows.whole(), texts);
      }
    }
    return path;
  }

  private static void copy(Copier copier, int ranks, Path source, Path target) throws IOException {
    Ranks.threads(ranks).run(world -> copier.copy(world, source, target));
  }

  @Test
  void randomCutsAndChunksKeepTheRightElements() throws IOException {
    List<Format> formats = List.of(NetCdf4.FORMAT, Hdf5.FORMAT, Cdf.V5);
    for (int seed = 0; seed < 60; seed++) {
      var random = new Random(seed);
      Shape shape = Shape.of(random.longs(3, 1, 20).toArray());
      Encoding encoding =
          Encoding.defaults()
              .withChunk(Shape.of(random.longs(3, 1, 12).toArray()))
              .withDeflate(random.nextInt(3));
      Format from = formats.get(random.nextInt(3));
      Format to = formats.get(random.nextInt(3));
      Path source = source("in" + seed, from, shape, encoding, random.nextBoolean());
      long[] progress = {0, -1};
      Copier copier = Copier.to(to).withBufferBytes(1L << random.nextInt(8, 16));
      copier =
          to instanceof Cdf ? copier.withVariables("v") : copier.withDeflate(random.nextInt(3));
      int[][] kept = new int[3][];
      for (int axis = 0; axis < 3; axis++) {
        int length = (int) shape.length(axis);
        int start = random.nextInt(3) == 0 ? random.nextInt(length) : 0;
        int stop = random.nextInt(3) == 0 ? random.nextInt(start, length) + 1 : length;
        int step = random.nextInt(3) == 0 ? random.nextInt(1, 6) : 1;
        copier = copier.withSlice(AXES.get(axis), start, stop, step);
        kept[axis] = IntStream.iterate(start, i -> i < stop, i -> i + step).toArray();
        if (!(to instanceof Cdf) && random.nextBoolean()) {
          copier = copier.withChunk(AXES.get(axis), random.nextInt(1, 20));
        }
      }
      Copier unwatched = copier;
      Copier watched =
          copier.withProgress((done, total) -> {
            assertThat(done).isBetween(progress[0], total);
            progress[0] = done;
            progress[1] = total;
          });
      Path target = folder.resolve("out" + seed);
      Ranks.threads(1 + seed % 3)
          .run(world -> (world.rank() == 0 ? watched : unwatched).copy(world, source, target));
      assertThat(progress[0]).as("seed %s", seed).isEqualTo(progress[1]);
      requireKept(target, shape, kept, !(from instanceof Cdf) && !(to instanceof Cdf));
    }
    assertThat(folder.toFile().list()).hasSize(120);
  }

  private static void requireKept(Path target, Shape shape, int[][] kept, boolean hasText)
      throws IOException {
    long[] rows =
        Arrays.stream(kept[0])
            .boxed()
            .flatMapToLong(t -> Arrays.stream(kept[1]).mapToLong(y -> t * shape.length(1) + y))
            .toArray();
    try (ArrayFile file = ArrayFile.open(target)) {
      Variable v = file.variable("v");
      assertThat(file.shape(v)).isEqualTo(Shape.of(kept[0].length, kept[1].length, kept[2].length));
      assertThat(v.dimensions()).extracting(Dimension::name).isEqualTo(AXES);
      assertThat(file.readLongs(v))
          .as("%s", target)
          .isEqualTo(
              Arrays.stream(rows)
                  .flatMap(row -> Arrays.stream(kept[2]).mapToLong(x -> row * shape.length(2) + x))
                  .toArray());
      if (hasText) {
        assertThat(file.readStrings(file.variable("s")))
            .isEqualTo(Arrays.stream(rows).mapToObj(Long::toString).toList());
      }
    }
  }

  private Path counted(Shape chunk) throws IOException {
    Encoding encoding =
        Encoding.defaults().withChunk(chunk).withFilters(List.of(Filter.of(CountingCodec.ID)));
    Path source = source("in", NetCdf4.FORMAT, Shape.of(64, 64, 64), encoding, true);
    CountingCodec.DECODED.set(0);
    return source;
  }

  /** The buffers hold a sixteenth of the variable, as a quarter of 256 MiB does of 1 GiB. */
  @ParameterizedTest
  @CsvSource({
    "1,64,64, 64,4,4, 1, 1",
    "1,64,64, 64,4,4, 2, 1",
    "64,4,4, 1,64,64, 1, 1",
    "8,8,8, 16,16,16, 1, 1",
    "16,16,16, 4,4,4, 1, 1",
    "16,16,16, 11,13,7, 1, 3"
  })
  void eachChunkIsDecodedAFewTimesAtMost(
      long t, long y, long x, long newT, long newY, long newX, int ranks, int mostDecodes)
      throws IOException {
    Path source = counted(Shape.of(t, y, x));
    Copier copier =
        Copier.sameFormat()
            .withChunk("t", newT)
            .withChunk("y", newY)
            .withChunk("x", newX)
            .withDeflate(1)
            .withBufferBytes(64 << 10)
            .withSourceOptions(NO_CACHE);
    copy(copier, ranks, source, folder.resolve("out"));
    long chunks = 64 * 64 * 64 / (t * y * x);
    assertThat(CountingCodec.DECODED.get()).isBetween(chunks, mostDecodes * chunks);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out");
    try (ArrayFile file = ArrayFile.open(folder.resolve("out"))) {
      Variable v = file.variable("v");
      assertThat(v.encoding().chunk()).contains(Shape.of(newT, newY, newX));
      assertThat(file.readInts(v)).isEqualTo(IntStream.range(0, 64 * 64 * 64).toArray());
    }
  }

  @Test
  void aCopyThatChangesNoChunkDecodesNone() throws IOException {
    Path source = counted(Shape.of(8, 64, 64));
    copy(Copier.sameFormat(), 1, source, folder.resolve("same"));
    copy(Copier.to(Hdf5.FORMAT).withVariables("v"), 2, source, folder.resolve("plain"));
    assertThat(CountingCodec.DECODED).hasValue(0);
    try (ArrayFile file = ArrayFile.open(folder.resolve("plain"))) {
      assertThat(file.readInts(file.variable("v")))
          .isEqualTo(IntStream.range(0, 1 << 18).toArray());
    }
    assertThat(CountingCodec.DECODED).hasValue(8);
  }

  @Test
  void aFailureWhileSpoolingLeavesNothing() throws IOException {
    Path source = counted(Shape.of(1, 64, 64));
    Copier copier =
        Copier.sameFormat()
            .withChunk("t", 64)
            .withChunk("y", 1)
            .withBufferBytes(64 << 10)
            .withProgress((done, _) -> {
              if (done > 0) {
                assertThat(folder.toFile().list()).hasSize(3);
                throw new IOException("enough");
              }
            });
    assertThatThrownBy(() -> copier.copy(source, folder.resolve("out"))).hasMessage("enough");
    assertThat(folder.toFile().list()).containsExactly("in");
  }
}
