package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.WritePlan;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.EachFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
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

  private static WritePlan shipped(WritePlan plan) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(plan);
    }
    assertThat(bytes.size()).isLessThan(2000);
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return (WritePlan) in.readObject();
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
}
