package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.tests.array.Sample.GRID;
import static io.hyperslab.tests.array.Sample.SCHEMA;
import static io.hyperslab.tests.array.Sample.SERIES;
import static io.hyperslab.tests.array.Sample.SMALL;
import static io.hyperslab.tests.array.Sample.ascending;
import static io.hyperslab.tests.array.Sample.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.Receipt;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

class TransferTest {
  @TempDir Path folder;

  private ArrayFile create(Format format) throws IOException {
    return ArrayFile.create(folder.resolve("a b:µ.nc"), format, SCHEMA);
  }

  @EachFormat
  void randomStridedRegionsMatchAModel(Format format) throws IOException {
    var random = new SplittableRandom(1);
    int[] model = new int[24];
    Arrays.fill(model, -1);
    try (ArrayFile file = create(format)) {
      for (int round = 0; round < 200; round++) {
        int y = random.nextInt(4);
        int x = random.nextInt(6);
        int step = random.nextInt(1, 3);
        int rows = random.nextInt(5 - y);
        int columns = random.nextInt(Math.ceilDiv(6 - x, step) + 1);
        Region region = Region.at(y, x).sized(rows, columns).strided(1, step);
        int[] values = random.ints(rows * columns).toArray();
        file.write(GRID, region, values);
        for (int i = 0; i < values.length; i++) {
          model[(y + i / columns) * 6 + x + i % columns * step] = values[i];
        }
        assertThat(file.readInts(GRID, region)).isEqualTo(values);
        assertThat(file.readInts(GRID)).isEqualTo(model);
      }
    }
    try (ArrayFile file = ArrayFile.open(folder.resolve("a b:µ.nc"))) {
      assertThat(file.format()).isEqualTo(format);
      assertThat(file.readInts(GRID)).isEqualTo(model);
    }
    assertThat(folder.toFile().list()).containsExactly("a b:µ.nc");
  }

  @EachFormat
  void takesNestedArraysBuffersAndDatatypes(Format format) throws IOException {
    try (ArrayFile file = create(format)) {
      file.write(GRID, Region.at(0, 0).sized(2, 2), new long[][] {{1, 2}, {3, 4}});
      file.write(GRID, Region.at(2, 0).sized(1, 2), Slab.of(FloatBuffer.wrap(new float[] {5, 6})));
      Slab everyOther = Datatype.vector(2, 1, 2, INT32).over(new int[] {7, 0, 8});
      file.write(GRID, Region.at(3, 0).sized(1, 2), everyOther);

      double[][] back = new double[4][2];
      file.read(GRID, Region.at(0, 0).sized(4, 2), back);
      assertThat(back).isDeepEqualTo(new double[][] {{1, 2}, {3, 4}, {5, 6}, {7, 8}});
      assertThatIllegalArgumentException()
          .isThrownBy(() -> file.write(GRID, records(0, 2), new int[][] {{1, 2}, {3}}))
          .withMessageContaining("ragged");
      file.commit();
    }
  }

  @EachFormat
  void writesManyUnorderedRegionsInOneCall(Format format) throws IOException {
    List<Region> regions = List.of(Region.at(3, 4).sized(1, 2), Region.at(0, 0).sized(2, 1));
    try (ArrayFile file = create(format)) {
      file.write(GRID, regions, Slab.of(new int[] {1, 2, 3, 4}));
      int[] back = new int[4];
      file.read(GRID, regions.reversed(), Slab.of(back));
      assertThat(back).containsExactly(3, 4, 1, 2);
      assertThat(file.readLong(GRID, 3, 5)).isEqualTo(2);
    }
  }

  @EachFormat
  void numberOutOfRangeWritesNothing(Format format) throws IOException {
    try (ArrayFile file = create(format)) {
      file.write(SMALL, Slab.of(new int[] {0, 1, 2, 3, 200, 255}));
      assertThatThrownBy(() -> file.write(SMALL, Slab.of(new int[] {9, 9, 9, 9, 9, 256})))
          .isInstanceOf(RangeException.class)
          .hasMessage("variable '/small': element 5 is 256, which does not fit UINT8");
      assertThat(file.readInts(SMALL)).containsExactly(0, 1, 2, 3, 200, 255);
      file.commit();
    }
  }

  @EachFormat
  void refusesRegionsAndMemoryThatDoNotFit(Format format) throws IOException {
    try (ArrayFile file = create(format)) {
      assertThatThrownBy(() -> file.write(GRID, records(4, 1), new int[6]))
          .isInstanceOf(IndexOutOfBoundsException.class)
          .hasMessageContaining("reaches index 4 on axis 0, whose length is 4");
      assertThatThrownBy(() -> file.readDoubles(SERIES, records(0, 1)))
          .hasMessageContaining("reaches index 0 on axis 0, whose length is 0");
      assertThatThrownBy(() -> file.write(GRID, records(0, 1), new int[5]))
          .hasMessageContaining("24 bytes, but its memory holds 20");
      assertThatThrownBy(() -> file.variable("nothing"))
          .hasMessageContaining("has no variable 'nothing'; it has '");
    }
  }

  @EachFormat
  void batchGivesEachRequestItsStatus(Format format) throws IOException {
    try (ArrayFile file = create(format)) {
      Batch batch = file.batch();
      int[] scratch = ascending(6);
      Receipt copied = batch.writeCopy(GRID, records(0, 1), Slab.of(scratch));
      Arrays.fill(scratch, 300);
      Receipt tooLarge = batch.write(SMALL, Shape.of(6).whole(), Slab.of(scratch));
      int[] back = new int[6];
      Receipt read = batch.read(GRID, records(0, 1), Slab.of(back));
      assertThat(copied.state()).isEqualTo(Receipt.State.PENDING);

      assertThatThrownBy(batch::complete).isInstanceOf(RangeException.class);

      assertThat(List.of(copied.state(), tooLarge.state(), read.state()))
          .containsExactly(Receipt.State.DONE, Receipt.State.FAILED, Receipt.State.DONE);
      assertThat(back).isEqualTo(ascending(6));
      assertThat(copied.sizeBytes()).isEqualTo(24);
      file.commit();
    }
  }

  @EachFormat
  void countsAndReleasesBufferedMemory(Format format) throws IOException {
    ArrayFile file = create(format);
    try (file) {
      Batch batch = file.batch();
      batch.writeCopy(SERIES, records(0, 50_000), Slab.of(new double[300_000]));
      assertThat(file.offHeapBytes()).isGreaterThanOrEqualTo(2_400_000);
      batch.complete();
    }
    assertThat(file.offHeapBytes()).isZero();
    assertThat(file.peakOffHeapBytes()).isGreaterThanOrEqualTo(2_400_000);
    assertThat(file.bytesWritten()).isGreaterThan(2_400_000);
  }

  @EachFormat
  void decodesPackedValues(Format format) throws IOException {
    var schema = Schema.builder();
    Variable packed = schema.variable("t", INT16, schema.dimension("x", 4));
    schema
        .fillValue(packed, -1)
        .attribute(packed, "_Unsigned", "true")
        .attribute(packed, "missing_value", 7)
        .attribute(packed, "scale_factor", 0.5)
        .attribute(packed, "add_offset", 100.0);
    try (ArrayFile file = ArrayFile.create(folder.resolve("p"), format, schema.build())) {
      file.write(packed, Region.at(0).sized(3), new short[] {2, -2, 7});
      assertThat(file.readDecoded(packed))
          .containsExactly(101, 100 + 65534 / 2.0, Double.NaN, Double.NaN);
    }
  }

  @EachFormat
  void threadsShareAFileAndSurviveAnInterrupt(Format format) throws Exception {
    try (ArrayFile file = create(format);
        var pool = Executors.newFixedThreadPool(4)) {
      var tasks = new ArrayList<Future<?>>();
      for (int record = 0; record < 200; record++) {
        int index = record;
        tasks.add(
            pool.submit(() -> {
              if (index % 7 == 0) {
                Thread.currentThread().interrupt();
              }
              int[] values = IntStream.range(6 * index, 6 * index + 6).toArray();
              file.write(SERIES, records(index, 1), values);
              return null;
            }));
      }
      for (Future<?> task : tasks) {
        task.get();
      }
      assertThat(file.readInts(SERIES)).isEqualTo(ascending(1200));
    }
  }
}
