package io.hyperslab.tests.release;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The contents of the files in tests/released. Since those never change, nor may what {@link
 * #verify} expects of them.
 */
final class Specimen {
  private static final Variable COUNT = Schema.builder().variable("count", INT32);

  private Specimen() {}

  /** Writes a file in several commits, and in HDF5 with filters, a group and strings. */
  static void write(Path path, Format format) throws IOException {
    boolean classic = format instanceof Cdf;
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", 5);
    Encoding packed = Encoding.defaults().withChunk(Shape.of(2, 3)).withShuffle().withDeflate(4);
    Variable series =
        schema.variable(
            "series", FLOAT64, classic ? Encoding.defaults() : packed.withFletcher32(), time, x);
    Variable flags = schema.variable("flags", INT16, time);
    Variable level = schema.variable("höhe", FLOAT32, x);
    schema.add(COUNT);
    schema
        .attribute(series, "units", "°C")
        .attribute(Group.ROOT, "range", 0.5, 9.5)
        .fillValue(level, -1.0);
    try (var file = ArrayFile.create(path, format, schema.build())) {
      file.writeLong(COUNT, 42);
      file.write(level, Region.at(1).sized(3), new float[] {1.5f, 2.5f, 3.5f});
      for (int record = 0; record < 3; record++) {
        append(file, record);
      }
      file.define(flags, Attribute.of("added", "later"));
      if (!classic) {
        var more = Schema.builder();
        more.group("notes");
        Variable names =
            more.variable(
                "notes/names", new ValueType.VariableString(), more.dimension("notes/n", 2));
        file.define(more.build());
        file.writeStrings(names, Region.at(0).sized(2), List.of("one", "två"));
      }
    }
  }

  static void append(ArrayFile file, int record) throws IOException {
    file.write(file.variable("series"), Region.at(record, 0).sized(1, 5), values(record * 5, 5));
    file.writeLong(file.variable("flags"), -record, record);
    file.commit();
  }

  static void verify(Path path, int records) throws IOException {
    try (var file = ArrayFile.open(path)) {
      Variable series = file.variable("series");
      Variable flags = file.variable("flags");
      assertThat(file.readDoubles(series)).isEqualTo(values(0, records * 5));
      assertThat(file.readInts(flags))
          .isEqualTo(IntStream.range(0, records).map(i -> -i).toArray());
      assertThat(file.readFloats(file.variable("höhe"))).containsExactly(-1, 1.5f, 2.5f, 3.5f, -1);
      assertThat(file.readLong(COUNT)).isEqualTo(42);
      assertThat(file.attribute(series, "units").orElseThrow().text()).isEqualTo("°C");
      assertThat(file.attribute(flags, "added").orElseThrow().text()).isEqualTo("later");
      assertThat(file.attribute(Group.ROOT, "range").orElseThrow().numbers().toDoubles())
          .containsExactly(0.5, 9.5);
      if (!(file.format() instanceof Cdf)) {
        assertThat(file.readStrings(file.variable("notes/names"))).containsExactly("one", "två");
      }
    }
  }

  private static double[] values(int first, int count) {
    return IntStream.range(first, first + count).mapToDouble(i -> i + 0.25).toArray();
  }
}
