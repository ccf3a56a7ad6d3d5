package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.internal.linux.SystemCall;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Mappings and reserved blocks outlive a call, but never the file, and hide no truncation. */
class MappingTest {
  private static final int WIDTH = 1024;
  private static final int ROWS = 1024;

  @TempDir Path folder;
  private final Schema.Builder schema = Schema.builder();
  private final Dimension time = schema.unlimited("time");
  private final Variable field =
      schema.variable(
          "field", INT32, time, schema.dimension("y", ROWS), schema.dimension("x", WIDTH));
  private final int[] half = IntStream.rangeClosed(1, ROWS * WIDTH / 2).toArray();

  /** Half of each row: runs so short and so many that they go through a mapping. */
  private static Region halfRows(long record, int rank) {
    return Region.at(record, 0, rank * (WIDTH / 2L)).sized(1, ROWS, WIDTH / 2);
  }

  private ArrayFile create(Communicator ranks, Format format) throws IOException {
    SystemCall.linkAhead();
    return ArrayFile.create(
        ranks, folder.resolve("a"), format, schema.build(), FileOptions.defaults().withoutFill());
  }

  private boolean isMapped() throws IOException {
    return Files.readString(Path.of("/proc/self/maps")).contains(folder.toRealPath().toString());
  }

  @EachFormat
  @EnabledOnOs(OS.LINUX)
  void closingUnmapsTheFileAndTrimsWhatWasReservedAhead(Format format) throws IOException {
    long dataBytes = 5L * ROWS * WIDTH * Integer.BYTES;
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = create(world, format)) {
            for (int record = 0; record < 5; record++) {
              file.writeAll(field, halfRows(record, world.rank()), half);
            }
            assertThat(isMapped()).isTrue();
            assertThat(Files.size(file.path())).isGreaterThan(dataBytes + (1 << 20));
            int[] found = new int[half.length];
            file.readAll(field, halfRows(4, 1 - world.rank()), found);
            assertThat(Arrays.mismatch(found, half)).isEqualTo(-1);
          }
        });
    assertThat(isMapped()).isFalse();
    assertThat(Files.size(folder.resolve("a"))).isBetween(dataBytes, dataBytes + (64 << 10));
  }

  @EachFormat
  void aCutBetweenCallsIsReportedThoughTheMappingRemains(Format format) throws IOException {
    ArrayFile writer = create(Communicator.self(), format);
    writer.write(field, halfRows(0, 0), half);
    writer.commit();
    try (ArrayFile reader = ArrayFile.open(writer.path())) {
      assertThat(Arrays.mismatch(reader.readInts(field, halfRows(0, 0)), half)).isEqualTo(-1);
      try (FileChannel channel = FileChannel.open(writer.path(), WRITE)) {
        channel.truncate(1 << 20);
      }
      assertThatThrownBy(() -> reader.readInts(field, halfRows(0, 0)))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("cut short");
    }
    assertThatThrownBy(() -> writer.write(field, halfRows(0, 1), half))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("was truncated");
    assertThatThrownBy(writer::close).isInstanceOf(IOException.class);
  }

  @EachFormat
  void aCutOfOneRanksDataIsReportedOnAll(Format format) throws IOException {
    Ranks.threads(2)
        .run(world -> {
          ArrayFile file = create(world, format);
          file.extend(field, Shape.of(1, ROWS, WIDTH));
          Region row = Region.at(0, world.rank() * (ROWS - 1L), 0).sized(1, 1, WIDTH);
          file.writeAll(field, row, Arrays.copyOf(half, WIDTH));
          world.barrier();
          if (world.rank() == 0) {
            try (FileChannel channel = FileChannel.open(file.path(), WRITE)) {
              channel.truncate(1 << 20);
            }
          }
          world.barrier();
          assertThatThrownBy(() -> file.readInts(field, Region.at(0, ROWS - 1, 0).sized(1, 1, 1)))
              .isInstanceOf(IOException.class);
          assertThatThrownBy(file::close).hasMessageContaining("was truncated");
        });
  }

  @EachFormat
  void whatIsAllocatedButNotYetWrittenCanBeRead(Format format) throws IOException {
    Variable tail = schema.variable("tail", FLOAT32, time);
    try (ArrayFile file = create(Communicator.self(), format)) {
      file.extend(tail, Shape.of(3));
      assertThat(file.readFloats(tail)).containsExactly(0, 0, 0);
      assertThat(Arrays.stream(file.readInts(field, halfRows(2, 1))).distinct()).containsExactly(0);
    }
  }
}
