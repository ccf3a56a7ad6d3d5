package io.hyperslab.cdf.classic;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records: how they appear, what new ones hold, and what a reader sees meanwhile. */
class RecordsTest {
  private static final int INT_FILL = -2147483647;
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();

  private final Schema.Builder schema = Schema.builder();
  private final Dimension time = schema.unlimited("time");
  private final Variable pairs = schema.variable("pairs", INT32, time, schema.dimension("x", 2));
  private Path path;

  @BeforeEach
  void choosePath(@TempDir Path folder) {
    path = folder.resolve("records.nc");
  }

  private int[] committed(Variable variable) throws IOException {
    try (ArrayFile reader = ArrayFile.open(path)) {
      return reader.readInts(variable);
    }
  }

  @Test
  void aRankWithNoDataSeesTheRecordThatAnotherWrote() throws IOException {
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path, Cdf.V5, schema.build())) {
            int[] mine = world.rank() == 0 ? new int[] {1, 2} : new int[0];
            file.writeAll(pairs, Region.at(0, 0).sized(1, mine.length), Slab.of(mine));
            assertThat(file.recordCount()).isEqualTo(1);
            assertThat(file.readInts(pairs)).containsExactly(1, 2);
          }
        });
  }

  @Test
  void ranksAddRecordsIndependentlyOnlyWithoutFill() throws IOException {
    FileOptions noFill = FileOptions.defaults().withoutFill().replacing();
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path, Cdf.V5, schema.build())) {
            assertThatThrownBy(() -> file.writeLong(pairs, 1, 0, 0))
                .hasMessageContaining("write collectively, call extend first");
            file.extend(pairs, Shape.of(1, 2));
            file.writeLong(pairs, 1, 0, world.rank());
            file.commit();
            assertThat(file.readInts(pairs)).containsExactly(1, 1);
          }
          try (ArrayFile file = ArrayFile.create(world, path, Cdf.V5, schema.build(), noFill)) {
            file.writeLong(pairs, 5 + world.rank(), 2L * world.rank(), 1);
          }
        });
    assertThat(committed(pairs)).containsExactly(0, 5, 0, 0, 0, 6);
  }

  @Test
  void oldValuesSurviveASecondRecordVariable() throws IOException {
    Variable added = new Variable("added", ValueType.of(INT16), List.of(time), Encoding.defaults());
    try (ArrayFile file = ArrayFile.create(path, Cdf.V1, schema.build())) {
      file.write(pairs, Region.at(0, 0).sized(2, 2), new int[] {1, 2, 3, 4});
    }
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      var addition = Schema.builder();
      addition.add(added);
      file.define(addition.build());
      file.writeLong(added, 9, 2);
    }
    assertThat(committed(pairs)).containsExactly(1, 2, 3, 4, INT_FILL, INT_FILL);
    assertThat(committed(added)).containsExactly(-32767, -32767, 9);
  }

  @Test
  void movingTheDataPublishesNoUncommittedRecord() throws IOException {
    try (ArrayFile file = ArrayFile.create(path, Cdf.V2, schema.build())) {
      file.append().set(pairs, 1, 2).commit();
      file.write(pairs, Region.at(1, 0).sized(1, 2), new int[] {3, 4});
      var addition = Schema.builder();
      addition.variable("added", INT8, time);
      file.define(addition.build());
      assertThat(committed(pairs)).containsExactly(1, 2);
    }
    assertThat(committed(pairs)).containsExactly(1, 2, 3, 4);
  }

  @Test
  void largeRecordsAreFilledExceptWhereTheyAreWritten() throws IOException {
    Dimension wide = schema.dimension("wide", 3000);
    Variable written = schema.variable("written", INT32, time, wide);
    Variable unwritten = schema.variable("unwritten", INT32, time, wide);
    Variable unfilled =
        schema.variable("unfilled", INT32, Encoding.defaults().withoutFill(), time, wide);
    schema.fillValue(written, -1).fillValue(unwritten, -2);
    int[] values = IntStream.rangeClosed(1, 3000).toArray();
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, schema.build())) {
      file.write(written, file.record(written, 1), values);
      assertThat(file.readInts(written, file.record(written, 0))).containsOnly(-1);
      assertThat(file.readInts(written, file.record(written, 1))).isEqualTo(values);
      assertThat(file.readInts(unwritten)).hasSize(6000).containsOnly(-2);
      assertThat(file.readInts(unfilled)).containsOnly(0);
      assertThat(file.bytesWritten()).isLessThan(file.headerBytes() + 4 * 12_000 + 100);
    }
  }

  @Test
  void definitionsThatFitTheRoomMoveNoData() throws IOException {
    try (ArrayFile file = ArrayFile.create(path, Cdf.V1, schema.build())) {
      file.write(pairs, Region.at(0, 0).sized(5000, 2), new int[10_000]);
    }
    try (ArrayFile file = ArrayFile.open(path, WRITABLE)) {
      file.define(Group.ROOT, Attribute.of("history", "x".repeat(1500)));
      file.renameAttribute(Group.ROOT, "history", "story");
      file.rename(time, "a_longer_name");
      file.commit();
      assertThat(file.bytesWritten()).isLessThan(2000);
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.attribute(Group.ROOT, "story").orElseThrow().text()).hasSize(1500);
      assertThat(file.variable("pairs").dimensions().getFirst().name()).isEqualTo("a_longer_name");
    }
  }

  @Test
  void aReaderFollowsAWriterThatAppendsAndRedefines() throws IOException {
    int records = 1500;
    ArrayFile.create(path, Cdf.V5, schema.build()).close();
    var written = new AtomicBoolean();
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file =
              ArrayFile.open(path, world.rank() == 0 ? WRITABLE : FileOptions.defaults())) {
            world.barrier();
            if (world.rank() == 0) {
              try {
                appendAndRedefine(file, records);
              } finally {
                written.set(true);
              }
            } else {
              assertThat(follow(file, written)).isEqualTo(records);
            }
          }
        });
  }

  private void appendAndRedefine(ArrayFile file, int records) throws IOException {
    for (int record = 0; record < records; record++) {
      if (record % 50 == 0) {
        // This outgrows the room more than once, so the file is also replaced under the reader.
        file.define(Group.ROOT, Attribute.of("note" + record, "n".repeat(400)));
      }
      file.append().set(pairs, record + 1, -record - 1).commit();
    }
  }

  private int follow(ArrayFile file, AtomicBoolean written) throws IOException {
    int seen = 0;
    for (boolean last = false; !last; ) {
      last = written.get();
      file.refresh();
      assertThat(file.recordCount()).isGreaterThanOrEqualTo(seen);
      for (; seen < file.recordCount(); seen++) {
        assertThat(file.readInts(pairs, file.record(pairs, seen)))
            .containsExactly(seen + 1, -seen - 1);
      }
    }
    return seen;
  }
}
