package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.ArrayFileRequest;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.array.Receipt;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.EachFormat;
import io.hyperslab.tests.support.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Started batches and commits. Record r of both variables holds r + 1 throughout. */
class WritingBehindTest {
  private static final int ROW = 60;

  @TempDir Path folder;

  private static ArrayFile create(
      Communicator world, Path path, Format format, int row, FileOptions options)
      throws IOException {
    Schema.Builder schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", row);
    schema.variable("plain", INT32, time, x);
    Encoding packed = Encoding.defaults().withChunk(Shape.of(2, 25)).withDeflate(1);
    schema.variable("small", INT16, format == Cdf.V5 ? Encoding.defaults() : packed, time, x);
    return ArrayFile.create(world, path, format, schema.build(), options);
  }

  private ArrayFile create(Communicator world, Format format) throws IOException {
    return create(world, folder.resolve("a"), format, ROW, FileOptions.defaults().replacing());
  }

  /** Posts copies of this rank's part of a record, and then spoils the memory. */
  private static void post(
      Communicator world, Batch batch, List<Variable> variables, long record, int value)
      throws IOException {
    int share = ROW / world.size();
    int[] values = new int[share];
    Arrays.fill(values, value);
    for (Variable variable : variables) {
      batch.writeCopy(
          variable, Region.at(record, world.rank() * share).sized(1, share), Slab.of(values));
    }
    Arrays.fill(values, -5);
  }

  private static int requireWholeRecords(ArrayFile file) throws IOException {
    int records = (int) file.recordCount();
    int[] rows = IntStream.range(0, records * ROW).map(i -> 1 + i / ROW).toArray();
    for (Variable variable : file.variables()) {
      assertThat(file.readInts(variable)).as("%s", variable).isEqualTo(rows);
    }
    return records;
  }

  private static int committedRecords(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      return requireWholeRecords(file);
    }
  }

  @EachFormat
  void startedAndBlockingCallsMixInOrder(Format format) throws IOException {
    for (int ranks = 1; ranks <= 3; ranks++) {
      Ranks.threads(ranks)
          .run(world -> {
            var random = new Random(world.size());
            try (ArrayFile file = create(world, format)) {
              List<Variable> variables = file.variables();
              Batch batch = file.batch();
              for (int record = 0; record < 100; record++) {
                post(world, batch, variables, record, record + 1);
                if (random.nextInt(10) == 0) {
                  batch.completeAll();
                } else {
                  batch.startAll();
                }
                assertThat(world.allReduce(1L, Operator.SUM)).isEqualTo(world.size());
                switch (random.nextInt(20)) {
                  case 0 -> file.commit();
                  case 1 -> assertThat(requireWholeRecords(file)).isEqualTo(record + 1);
                  case 2 -> file.startCommit().await();
                  case 3, 4, 5, 6 -> file.startCommit();
                  default -> {}
                }
                world.barrier();
              }
            }
          });
      assertThat(committedRecords(folder.resolve("a"))).isEqualTo(100);
    }
  }

  @EachFormat
  void aRankRunsAheadOfOneThatHasStartedNothing(Format format) throws IOException {
    var isAhead = new CountDownLatch(1);
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = create(world, format)) {
            List<Variable> variables = file.variables();
            if (world.rank() == 1) {
              assertThat(isAhead.await(1, TimeUnit.MINUTES)).isTrue();
            }
            Batch batch = file.batch();
            ArrayFileRequest last = null;
            for (int record = 0; record < 5; record++) {
              post(world, batch, variables, record, record + 1);
              batch.startAll();
              last = record == 4 ? file.startSync() : file.startCommit();
              assertThat(file.record(variables.getFirst(), record).elementCount()).isEqualTo(ROW);
            }
            if (world.rank() == 0) {
              assertThat(last.isComplete()).isFalse();
              isAhead.countDown();
            }
            // No call on the file or the communicator moves the work on.
            while (!last.isComplete()) {
              Thread.sleep(1);
            }
            assertThat(committedRecords(file.path())).isEqualTo(5);
          }
        });
  }

  @Test
  void copiesWaitAtTheLimitAndAreFreed() throws IOException {
    int share = 1 << 19;
    long shareBytes = 4L * share;
    Ranks.threads(2)
        .run(world -> {
          FileOptions options =
              FileOptions.defaults().withoutFill().withCopyLimitBytes(3 * shareBytes);
          ArrayFile file = create(world, folder.resolve("a"), Cdf.V5, 2 * share, options);
          try (file) {
            Variable plain = file.variable("plain");
            Batch batch = file.batch();
            int[] values = new int[share];
            Thread.sleep(300L * world.rank());
            for (int record = 0; record < 12; record++) {
              Arrays.fill(values, record + 1);
              Region mine = Region.at(record, world.rank() * share).sized(1, share);
              batch.writeCopy(plain, mine, Slab.of(values));
              batch.startAll();
            }
            for (int record = 0; record < 12; record++) {
              int[] row = file.readInts(plain, file.record(plain, record));
              assertThat(Arrays.stream(row).distinct()).containsExactly(record + 1);
            }
            assertThat(file.peakOffHeapBytes()).isBetween(shareBytes, 4 * shareBytes);
          }
          assertThat(file.offHeapBytes()).isZero();
        });
  }

  @Test
  void finishedBatchesKeepTheirBuffersUpToTheLimit() throws IOException {
    int share = 1 << 20;
    long limitBytes = 3L * Integer.BYTES * share;
    var isAhead = new CountDownLatch(1);
    Ranks.threads(2)
        .run(world -> {
          FileOptions options = FileOptions.defaults().withoutFill().withCopyLimitBytes(limitBytes);
          ArrayFile file = create(world, folder.resolve("a"), Cdf.V5, 3 * share, options);
          try (file) {
            Variable plain = file.variable("plain");
            Batch batch = file.batch();
            int[] values = IntStream.range(0, 3 * share).toArray();
            if (world.rank() == 1) {
              isAhead.await();
            }
            for (int third = 0; third < 3; third++) {
              if (world.rank() == 0) {
                int[] some = Arrays.copyOfRange(values, third * share, (third + 1) * share);
                batch.writeCopy(plain, Region.at(0, third * share).sized(1, share), Slab.of(some));
              }
              batch.startAll();
            }
            isAhead.countDown();
            file.commit();
            if (world.rank() == 0) {
              // Storage may hold two buffers of its own, of 2 MiB at most.
              long mostBytes = limitBytes + (4 << 20);
              assertThat(file.offHeapBytes()).isBetween(limitBytes, mostBytes);
              batch.writeCopy(plain, Region.at(1, 0).sized(1, 3 * share), Slab.of(values));
              assertThat(file.peakOffHeapBytes()).isBetween(limitBytes, mostBytes);
            }
            batch.startAll();
            for (int record = 0; record < 2; record++) {
              int[] row = file.readInts(plain, file.record(plain, record));
              assertThat(Arrays.mismatch(row, values)).isEqualTo(-1);
            }
          }
          assertThat(file.offHeapBytes()).isZero();
        });
  }

  @EachFormat
  void aFailureReachesEveryRankAndStopsLaterCommits(Format format) throws IOException {
    Ranks.threads(2)
        .run(world -> {
          try (ArrayFile file = create(world, format)) {
            List<Variable> variables = file.variables();
            Batch batch = file.batch();
            post(world, batch, variables, 0, 1);
            batch.startAll();
            file.startCommit();
            Receipt receipt = startOverflow(world, batch, variables.getLast());
            ArrayFileRequest write = batch.startAll();
            assertThatThrownBy(file.startCommit()::await)
                .hasMessageContainingAll("was not committed", "100000");
            assertThat(receipt.state() == Receipt.State.FAILED).isEqualTo(world.rank() == 1);
            assertThat(committedRecords(file.path())).isEqualTo(1);
            if (world.rank() == 1) {
              assertThatThrownBy(write::await).hasMessageContaining("100000");
            }
            // Rank 0 has not seen the failure, so the next call throws it on both.
            assertThatThrownBy(file::commit).hasMessageContaining("100000");
            post(world, batch, variables, 1, 2);
            batch.startAll();
            file.startCommit().await();
          }
        });
    assertThat(committedRecords(folder.resolve("a"))).isEqualTo(2);
  }

  private static Receipt startOverflow(Communicator world, Batch batch, Variable small)
      throws IOException {
    int value = world.rank() == world.size() - 1 ? 100_000 : 2;
    return batch.write(small, Region.at(1, world.rank()).sized(1, 1), new int[] {value});
  }

  @EachFormat
  void noEndOfAFileDropsAFailure(Format format) throws IOException {
    Communicator self = Communicator.self();
    for (int way = 0; way < 4; way++) {
      FileOptions options = FileOptions.defaults().replacing();
      ArrayFile file =
          create(
              self,
              folder.resolve("a"),
              format,
              ROW,
              way == 1 ? options.publishingOnCommit() : options);
      Batch batch = file.batch();
      Variable small = file.variable("small");
      startOverflow(self, batch, small);
      batch.startAll();
      if (way == 3) {
        assertThatThrownBy(() -> file.readInts(small)).hasMessageContaining("100000");
        file.abort();
      } else {
        assertThatThrownBy(way == 2 ? file::abort : file::close).hasStackTraceContaining("100000");
      }
      assertThatThrownBy(file::startCommit).hasMessageContaining("is closed");
    }
  }

  @EachFormat
  void confinedMemoryIsCopiedOrRefused(Format format) throws IOException {
    try (ArrayFile file = create(Communicator.self(), format)) {
      Variable plain = file.variable("plain");
      Batch batch = file.batch();
      Region cell = Region.at(0, 3).sized(1, 1);
      int[] read = new int[1];
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment value = arena.allocateFrom(JAVA_INT, 7);
        batch.write(plain, cell, value);
        batch.read(plain, cell, read);
        batch.startAll();
        batch.read(plain, cell, value);
        assertThatThrownBy(batch.startAll()::await).hasMessageContaining("confined");
      }
      assertThat(read).containsExactly(7);

      batch.write(plain, cell, read);
      ArrayFileRequest early = file.startCommit();
      batch.startAll();
      assertThatThrownBy(early::await).hasMessageContaining("is incomplete");
      file.startCommit().await();
    }
  }

  @Test
  void aRenamedVariableIsNotWrittenUnderItsOldName() throws IOException {
    try (ArrayFile file = create(Communicator.self(), NetCdf4.FORMAT)) {
      List<Variable> variables = file.variables();
      Batch batch = file.batch();
      post(Communicator.self(), batch, variables, 0, 1);
      batch.startAll();
      file.rename(variables.getFirst(), "other");
      assertThatThrownBy(() -> post(Communicator.self(), batch, variables, 1, 2))
          .hasMessageContaining("plain");
      file.commit();
    }
    assertThat(committedRecords(folder.resolve("a"))).isEqualTo(1);
  }

  @Test
  void killsLeaveWholeCommits() throws Exception {
    var random = new Random(3);
    for (int kill = 0; kill < 8; kill++) {
      Path path = folder.resolve("killed" + kill);
      List<String> options =
          List.of("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED");
      Process writer =
          Jvm.command(options, Writer.class, path, kill % 2, 1 + kill / 2 % 2)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      try (BufferedReader lines = writer.inputReader()) {
        assertThat(lines.readLine()).isEqualTo("committed 10");
        LockSupport.parkNanos(random.nextInt(40_000_000));
        writer.toHandle().destroyForcibly();
        assertThat(writer.waitFor()).isEqualTo(128 + 9);
      } finally {
        writer.destroyForcibly();
      }
      assertThat(committedRecords(path)).isGreaterThanOrEqualTo(10);
    }
  }

  /** Takes the file, 0 for CDF-5 or 1 for netCDF-4, and the number of ranks. */
  static final class Writer {
    static void main(String[] args) throws IOException {
      Format format = args[1].equals("0") ? Cdf.V5 : NetCdf4.FORMAT;
      Ranks.threads(Integer.parseInt(args[2]))
          .run(world -> {
            try (var file = create(world, Path.of(args[0]), format, ROW, FileOptions.defaults())) {
              List<Variable> variables = file.variables();
              Batch batch = file.batch();
              for (int record = 0; record < 30_000; record++) {
                post(world, batch, variables, record, record + 1);
                batch.startAll();
                ArrayFileRequest commit = file.startCommit();
                if (record == 9 && world.rank() == 0) {
                  commit.await();
                  IO.println("committed 10");
                }
              }
            }
          });
    }
  }

  @Test
  void theBenchmarkReportsItsThreeCases() throws IOException {
    Path path = folder.resolve("overlap.nc");
    String lines =
        Cli.run("bench", "overlap", "--edge", 16, "--steps", 3, "--report", "lines", path).ok();
    assertThat(lines).matches("(overlap\\.(compute|blocking|behind) [0-9.]+ us\n){3}");
    assertThat(folder).isDirectoryNotContaining("glob:**.blocking");
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.shape(file.variable("field"))).isEqualTo(Shape.of(3, 32, 16, 16));
    }
  }
}
