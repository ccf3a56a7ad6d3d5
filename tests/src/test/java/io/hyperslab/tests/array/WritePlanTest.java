package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.EncodedChunk;
import io.hyperslab.array.WritePlan;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WritePlanTest {
  private static final Shape SHAPE = Shape.of(7, 10);

  @TempDir Path folder;

  private static ArrayFile create(Path path, Format format, Encoding encoding) throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", 10);
    schema.fillValue(schema.variable("a", INT32, encoding, time, x), -1);
    schema.variable("b", INT16, time, x);
    ArrayFile file = ArrayFile.create(path, format, schema.build());
    file.extend(file.variable("a"), SHAPE);
    return file;
  }

  @SuppressWarnings("unchecked")
  private static <T> T shipped(T plan) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(plan);
    }
    assertThat(bytes.size()).isLessThan(4000);
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return (T) in.readObject();
    }
  }

  @EachFormat
  void randomRegionsLandWhereAModelPutsThem(Format format) throws Exception {
    var random = new SplittableRandom(2);
    int[] model = new int[70];
    Arrays.fill(model, -1);
    Path path = folder.resolve("a");
    try (ArrayFile file = create(path, format, Encoding.defaults().withChunk(Shape.of(3, 4)))) {
      WritePlan plan = shipped(file.plan(file.variable("a")));
      assertThat(plan.shape("a")).isEqualTo(SHAPE);
      try (WritePlan.Task task = plan.open()) {
        for (int round = 0; round < 12; round++) {
          int y = random.nextInt(7);
          int x = random.nextInt(10);
          int step = random.nextInt(1, 4);
          int rows = random.nextInt(8 - y);
          int columns = 1 + random.nextInt(Math.ceilDiv(10 - x, step));
          long[] values = random.longs(rows * columns, 0, 1000).toArray();
          task.write("a", Region.at(y, x).sized(rows, columns).strided(1, step), Slab.of(values));
          for (int i = 0; i < values.length; i++) {
            model[(y + i / columns) * 10 + x + i % columns * step] = (int) values[i];
          }
        }
      }
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(file.variable("a"))).isEqualTo(model);
    }
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @EachFormat
  void refusesWritesOutsideThePlanOrAfterIt(Format format) throws IOException {
    Slab one = Slab.of(new int[] {5});
    Region corner = Region.at(0, 0).sized(1, 1);
    try (ArrayFile file = create(folder.resolve("a"), format, Encoding.defaults())) {
      WritePlan plan = file.plan(file.variable("a"));
      assertThatThrownBy(() -> plan.write("a", Region.at(7, 0).sized(1, 1), one))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> plan.write("b", corner, one)).hasMessageContaining("not 'b'");
      try (WritePlan.Task straggler = plan.open()) {
        file.commit();
        assertThatThrownBy(() -> straggler.write("a", corner, one)).hasMessageContaining("ended");
      }
      assertThatThrownBy(plan::open).hasMessageContaining("ended");
      assertThat(file.readInts(file.variable("a"))).containsOnly(-1);
    }
  }

  @Test
  void tasksEncodeChunksAndTheDriverTakesEachOnce() throws Exception {
    Encoding chunked = Encoding.defaults().withChunk(Shape.of(3, 4));
    int[] model = IntStream.range(0, 70).map(i -> i / 10 < 3 || i % 10 < 4 ? -1 : i).toArray();
    long[] values = Arrays.stream(model).filter(i -> i >= 0).asLongStream().toArray();
    Region region = Region.at(3, 4).sized(4, 6);
    for (Encoding encoding :
        List.of(
            chunked.withShuffle().withDeflate(4),
            chunked.withZstandard(3).withFletcher32(),
            chunked.withLz4())) {
      Path path = folder.resolve("a" + encoding.hashCode());
      try (ArrayFile file = create(path, NetCdf4.FORMAT, encoding)) {
        WritePlan plan = file.plan(file.variable("a"), file.variable("b"));
        WritePlan copy = shipped(plan);
        assertThat(copy.filteredChunk("a")).contains(Shape.of(3, 4));
        assertThat(copy.filteredChunk("b")).isEmpty();
        assertThat(copy.encode("a", region, Slab.of(values))).hasSize(4);
        for (EncodedChunk chunk : copy.encode("a", region, Slab.of(values))) {
          assertThat(plan.take(shipped(chunk))).isTrue();
        }
        for (EncodedChunk chunk : copy.encode("a", region, Slab.of(new int[24]))) {
          assertThat(plan.take(chunk)).isFalse();
        }
        copy.write("b", Region.at(6, 9).sized(1, 1), Slab.of(new int[] {7}));
        assertThat(file.readInts(file.variable("a"))).isEqualTo(model);
      }
      try (ArrayFile file = ArrayFile.open(path)) {
        assertThat(file.readInts(file.variable("a"))).isEqualTo(model);
        assertThat(file.readInts(file.variable("b"))[69]).isEqualTo(7);
      }
    }
  }

  @Test
  void encodesInTheStoredByteOrder() throws Exception {
    var schema = Schema.builder();
    Variable a =
        schema.variable(
            "a", INT32, Encoding.defaults().withChunk(Shape.of(2)).withDeflate(1), Shape.of(3));
    schema.storedForm("a", StoredForm.defaults().withByteOrder(ByteOrder.BIG_ENDIAN));
    try (ArrayFile file = ArrayFile.create(folder.resolve("a"), Hdf5.FORMAT, schema.build())) {
      WritePlan plan = file.plan(a);
      for (var chunk : plan.encode("a", Shape.of(3).whole(), Slab.of(new int[] {1, 2, 3}))) {
        plan.take(chunk);
      }
      assertThat(file.readInts(a)).containsExactly(1, 2, 3);
    }
  }

  @Test
  void refusesPartsOfChunksAndChunksOfOtherPlans() throws Exception {
    Encoding encoding = Encoding.defaults().withChunk(Shape.of(3, 4)).withDeflate(1);
    Region corner = Region.at(6, 8).sized(1, 2);
    Slab two = Slab.of(new int[] {5, 6});
    try (ArrayFile file = create(folder.resolve("a"), NetCdf4.FORMAT, encoding)) {
      WritePlan plan = file.plan(file.variable("a"));
      assertThatThrownBy(() -> plan.encode("a", Region.at(0, 0).sized(1, 2), two))
          .hasMessageContaining("not whole chunks");
      assertThatThrownBy(() -> plan.encode("a", corner, Slab.of(new long[] {1, 1L << 40})))
          .isInstanceOf(RangeException.class);
      assertThatThrownBy(() -> plan.write("a", corner, two)).hasMessageContaining("has filters");
      EncodedChunk chunk = plan.encode("a", corner, two).getFirst();
      assertThatThrownBy(() -> shipped(plan).take(chunk)).hasMessageContaining("driver's own");
      file.commit();
      assertThatThrownBy(() -> plan.take(chunk)).hasMessageContaining("ended");
      WritePlan next = file.plan(file.variable("a"));
      assertThatThrownBy(() -> next.take(chunk)).hasMessageContaining("another plan");
      assertThat(file.readInts(file.variable("a"))).containsOnly(-1);
    }
  }
}
