package io.hyperslab.file;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What takes several ranks: the shared pointer, atomic mode, hints, and failing together. */
class RanksTest {
  private Path path;

  private interface Body {
    void run(Communicator world, ParallelFile file) throws IOException;
  }

  @BeforeEach
  void name(@TempDir Path folder) {
    path = folder.resolve("file.bin");
  }

  private static Hints storage(String kind) {
    return Hints.none().with("storage", kind);
  }

  private void onRanks(int size, Hints hints, Body body) throws Exception {
    Ranks.threads(size)
        .run(world -> {
          try (ParallelFile file = ParallelFile.open(world, path, Access.CREATE, hints)) {
            file.setView(View.of(0, INT32));
            body.run(world, file);
          }
        });
  }

  private static View interleaved(Communicator world, int blockInts) {
    Datatype block = Datatype.contiguous(blockInts, INT32);
    return View.of(
        4L * blockInts * world.rank(),
        INT32,
        Datatype.resized(0, 4L * blockInts * world.size(), block));
  }

  private static Slab filled(int count, int value) {
    int[] values = new int[count];
    Arrays.fill(values, value);
    return Slab.of(values);
  }

  private static int[] readAllOf(ParallelFile file) throws IOException {
    int[] found = new int[(int) file.endPosition()];
    file.read(Position.at(0), Slab.of(found));
    return found;
  }

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated"})
  void collectiveCallsAtTheSharedPointerFollowRankOrder(String kind) throws Exception {
    onRanks(
        4,
        storage(kind),
        (world, file) -> {
          int rank = world.rank();
          FileRequest first = file.startWriteAll(Position.SHARED, filled(rank, rank));
          file.writeAll(Position.SHARED, filled(1, 10 + rank));
          assertThat(first.isComplete()).isTrue();
          assertThat(file.sharedPosition()).isEqualTo(10);
          assertThat(file.position()).isZero();
          assertThat(readAllOf(file)).containsExactly(1, 2, 2, 3, 3, 3, 10, 11, 12, 13);
          file.seekShared(5);
          int[] found = new int[2];
          assertThat(file.readAll(Position.SHARED, Slab.of(found)))
              .isEqualTo(new int[] {2, 2, 1, 0}[rank]);
          assertThat(found).isEqualTo(new int[][] {{3, 10}, {11, 12}, {13, 0}, {0, 0}}[rank]);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated"})
  void independentCallsAtTheSharedPointerNeverCollide(String kind) throws Exception {
    onRanks(
        3,
        storage(kind),
        (world, file) -> {
          for (int i = 0; i < 100; i += 2) {
            file.startWrite(Position.SHARED, filled(1, 100 * world.rank() + i));
            file.write(Position.SHARED, filled(1, 100 * world.rank() + i + 1));
          }
          file.seekShared(0);
          int[] all = readAllOf(file);
          assertThat(all).containsExactlyInAnyOrder(IntStream.range(0, 300).toArray());
          world.barrier();
          long sum = 0;
          for (int[] one = new int[1]; file.read(Position.SHARED, Slab.of(one)) > 0; ) {
            sum += one[0];
          }
          assertThat(world.allReduce(sum, Operator.SUM)).isEqualTo(299 * 150);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated"})
  void atomicModeShowsWholeWritesOnly(String kind) throws Exception {
    onRanks(
        3,
        storage(kind),
        (world, file) -> {
          file.setView(
              View.of(0, INT32, Datatype.resized(0, 4096, Datatype.contiguous(999, INT32))));
          file.setAtomic(true);
          assertThat(file.isAtomic()).isTrue();
          int[] found = new int[100_000];
          for (int i = 1; i <= 30; i++) {
            Slab values = filled(found.length, 100 * world.rank() + i);
            if (i % 5 == 0) {
              file.writeAll(Position.at(0), values);
            } else {
              file.write(Position.at(0), values);
            }
            assertThat(file.read(Position.at(0), Slab.of(found))).isEqualTo(found.length);
            assertThat(Arrays.stream(found).allMatch(value -> value == found[0])).isTrue();
          }
        });
  }

  @Test
  void startingACollectiveCallWaitsForNoRank() throws Exception {
    onRanks(
        2,
        storage("aggregated"),
        (world, file) -> {
          try (Arena arena = Arena.ofConfined()) {
            Slab memory = INT32.over(arena.allocate(4));
            Slab.copy(filled(1, 7 + world.rank()), memory);
            if (world.rank() == 1) {
              world.barrier();
            }
            FileRequest request = file.startWriteAll(Position.at(world.rank()), memory);
            if (world.rank() == 0) {
              assertThat(request.isComplete()).isFalse();
              file.write(Position.at(2), filled(1, 9));
              world.barrier();
            }
            assertThat(request.await()).isEqualTo(1);
          }
          assertThat(readAllOf(file)).containsExactly(7, 8, 9);
        });
  }

  @Test
  void hintsInEffectAndGroupsAreReported() throws Exception {
    Hints hints =
        storage("aggregated")
            .with("cb_grouping", "stripe")
            .with("striping_unit", 8000)
            .with("cb_buffer_size", 1 << 20)
            .with("romio_cb_write", "enable");
    onRanks(
        4,
        hints,
        (world, file) -> {
          file.setView(interleaved(world, 1024));
          assertThat(file.aggregation().groups()).containsExactly(List.of(0, 1), List.of(2, 3));
          assertThat(file.aggregation().meanRunBytes()).isEqualTo(4096);
          assertThat(file.hints().asMap())
              .hasToString(
                  "{cb_buffer_size=1048576, cb_grouping=stripe, cb_nodes=2, storage=aggregated,"
                      + " striping_factor=0, striping_unit=8192}");
          assertThat(file.hints().unknown()).containsExactly("romio_cb_write");
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {8 << 10, 64 << 10, 1 << 20})
  void aggregationStaysWithinTwiceTheBuffer(int bufferBytes) throws Exception {
    onRanks(
        3,
        storage("aggregated").with("cb_buffer_size", bufferBytes),
        (world, file) -> {
          file.setView(interleaved(world, 16));
          file.writeAll(filled(bufferBytes, 1));
          file.readAll(Position.at(0), filled(bufferBytes, 0));
          assertThat(file.peakOffHeapBytes()).isBetween(1L, 2L * bufferBytes);
        });
  }

  @Test
  void badOrUnequalHintsLeaveNoFile() throws Exception {
    Ranks.threads(2)
        .run(world -> {
          Hints bad = Hints.none().with("cb_nodes", "many");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> ParallelFile.open(world, path, Access.CREATE, bad))
              .withMessageContaining("cb_nodes is 'many'");
          Hints unequal = Hints.none().with("cb_nodes", 1 + world.rank());
          assertThatIllegalArgumentException()
              .isThrownBy(() -> ParallelFile.open(world, path, Access.CREATE, unequal))
              .withMessageContaining("cb_nodes=2");
        });
    assertThat(path).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mapped", "aggregated"})
  void oneRanksMisuseFailsAllAndWritesNothing(String kind) throws Exception {
    onRanks(
        3,
        storage(kind),
        (world, file) -> {
          Slab memory = Slab.of(new byte[world.rank() == 1 ? 3 : 4]);
          assertThatThrownBy(() -> file.writeAll(memory)).hasMessageContaining("whole number");
          assertThat(file.position()).isZero();
          file.startWriteAll(Position.SHARED, memory);
          assertThatThrownBy(file::sync).hasMessageContaining("whole number");
          assertThatThrownBy(() -> file.resize(world.rank())).hasMessageContaining("the size 1");
          assertThat(file.sharedPosition()).isZero();
          assertThat(path).isEmptyFile();
          world.barrier();
          assertThat(file.writeAll(Position.SHARED, filled(1, 1))).isEqualTo(1);
        });
  }

  @Test
  void anAggregatorsFailureReachesEveryRank() throws Exception {
    onRanks(
        4,
        storage("aggregated").with("cb_nodes", 1).with("cb_buffer_size", 8192),
        (world, file) -> {
          file.setView(interleaved(world, 4));
          file.writeAll(filled(10_000, 1));
          if (world.rank() == 0) {
            Files.write(path, new byte[0]);
          }
          world.barrier();
          assertThatThrownBy(() -> file.writeAll(filled(10_000, 2)))
              .isInstanceOf(IOException.class)
              .hasMessageContaining("was truncated")
              .hasMessageContaining(world.rank() == 0 ? "file.bin" : "failed on rank 0");
        });
  }
}
