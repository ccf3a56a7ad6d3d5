package io.hyperslab.tests.release;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A writer and a reader that follows it, which keep their mappings from step to step. */
final class OpenPair implements Closeable {
  private static final int EDGE = 1024;

  private final Variable field;
  private final ArrayFile writer;
  private final ArrayFile reader;
  private final int[] half = new int[EDGE * EDGE / 2];
  private int steps;

  OpenPair(Path path, Format format) throws IOException {
    var schema = Schema.builder();
    field =
        schema.variable(
            "field",
            INT32,
            schema.unlimited("time"),
            schema.dimension("y", EDGE),
            schema.dimension("x", EDGE));
    FileOptions options = FileOptions.defaults().replacing().withHint("storage", "mapped");
    writer = ArrayFile.create(path, format, schema.build(), options);
    reader = ArrayFile.open(path);
  }

  /** Writes a record and reads it back, in runs so short and so many that they are mapped. */
  void step(int record) throws IOException {
    Region halfRows = Region.at(record, 0, 0).sized(1, EDGE, EDGE / 2);
    Arrays.fill(half, ++steps);
    writer.write(field, halfRows, half);
    writer.commit();
    reader.refresh();
    assertThat(Arrays.mismatch(reader.readInts(field, halfRows), half)).isNegative();
    assertThat(Files.readString(Path.of("/proc/self/maps")))
        .contains(reader.path().toRealPath().getParent().toString());
  }

  @Override
  public void close() throws IOException {
    try (writer) {
      reader.close();
    }
  }
}
