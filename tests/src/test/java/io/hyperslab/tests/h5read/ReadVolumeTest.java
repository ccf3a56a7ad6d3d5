package io.hyperslab.tests.h5read;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import io.hyperslab.tools.Cdl;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is read from the disk grows no faster than what is asked for. */
class ReadVolumeTest {
  @TempDir Path folder;
  private final AtomicLong readBytes = new AtomicLong();

  @Test
  void aDumpOfDataChunkedAlongTimeReadsEachChunkOnce() throws IOException {
    var schema = Schema.builder();
    Encoding series = Encoding.defaults().withChunk(Shape.of(600, 100)).withDeflate(1);
    Variable v = schema.variable("v", Primitive.INT64, series, Shape.of(600, 1000));
    try (ArrayFile file = ArrayFile.create(folder.resolve("file"), Hdf5.FORMAT, schema.build())) {
      file.write(v, file.shape(v).whole(), new Random(1).longs(600_000, 0, 10).toArray());
    }
    try (ArrayFile file = open()) {
      Cdl.print(file, Writer.nullWriter());
    }
    assertThat(readBytes.get()).isLessThan(Files.size(folder.resolve("file")) * 3 / 2);
  }

  @Test
  void anAttributeIsFoundByItsName() throws IOException {
    var schema = Schema.builder();
    for (int i = 0; i < 30_000; i++) {
      schema.attribute(Group.ROOT, "a" + i, i);
    }
    ArrayFile.create(folder.resolve("file"), Hdf5.FORMAT, schema.build()).close();
    try (ArrayFile file = open()) {
      assertThat(file.attribute(Group.ROOT, "a12345").orElseThrow().numbers().getLong(0))
          .isEqualTo(12_345);
      assertThat(file.attribute(Group.ROOT, "b")).isEmpty();
    }
    assertThat(readBytes.get()).isLessThan(Files.size(folder.resolve("file")) / 4);
  }

  private ArrayFile open() throws IOException {
    var disk = new SimulatedDisk(folder);
    disk.before(call -> readBytes.addAndGet(call.lengthBytes()));
    return ArrayFile.open(
        disk.path("file"), SimulatedDisk.OPTIONS.withHint("h5_chunk_cache_size", "0"));
  }
}
