package io.hyperslab.file;

import static io.hyperslab.pack.Primitive.INT64;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.comm.Ranks;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One call moves over 4 GiB, beside a rank that has no data. */
@Tag("heavy")
class LargeTransferTest {
  /** The memory repeats one row, whose length divides no power of two. */
  private static final int ROW_LONGS = 1_000_003;

  private static final int ROWS = 540;

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated"})
  void everyValueLandsInItsPlace(String storage, @TempDir Path folder) throws IOException {
    Path path = folder.resolve("large.bin");
    Hints hints = Hints.none().with("storage", storage);
    Ranks.threads(2)
        .run(world -> {
          int rows = world.rank() == 1 ? ROWS : 0;
          try (Arena arena = Arena.ofConfined();
              ParallelFile file = ParallelFile.open(world, path, Access.CREATE, hints)) {
            // Row r starts r values further on, so that every row differs.
            MemorySegment values = arena.allocate(JAVA_LONG, ROW_LONGS + ROWS);
            for (int i = 0; i < ROW_LONGS + ROWS; i++) {
              values.setAtIndex(JAVA_LONG, i, i + 1);
            }
            Slab source = Datatype.vector(rows, ROW_LONGS, 1, INT64).over(values);
            file.setView(View.of(8, INT64));
            assertThat(file.writeAll(source)).isEqualTo((long) rows * ROW_LONGS);
            MemorySegment found = arena.allocate(source.sizeBytes());
            assertThat(file.readAll(Position.at(0), Slab.of(found)))
                .isEqualTo((long) rows * ROW_LONGS);
            requireRows(found, values);
            if (rows > 0) {
              try (FileChannel channel = FileChannel.open(path)) {
                assertThat(channel.size()).isEqualTo(8 + found.byteSize()).isGreaterThan(4L << 30);
                requireRows(
                    channel.map(FileChannel.MapMode.READ_ONLY, 8, found.byteSize(), arena), values);
              }
            }
          }
        });
  }

  private static void requireRows(MemorySegment rows, MemorySegment values) {
    long rowBytes = 8L * ROW_LONGS;
    for (long row = 0; row < rows.byteSize() / rowBytes; row++) {
      assertThat(rows.asSlice(row * rowBytes, rowBytes).mismatch(values.asSlice(8 * row, rowBytes)))
          .as("row %d", row)
          .isEqualTo(-1);
    }
  }
}
