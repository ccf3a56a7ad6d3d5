package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import io.hyperslab.tests.support.disk.SimulatedDisk.Kind;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Full disks, failed questions, busy threads and odd file systems cost no data. */
class DataLossTest {
  private static final int WIDTH = 50_000;
  private static final int FILL = -7;
  private static final SimulatedDisk.Hook FULL =
      call -> {
        if (call.kind() == Kind.WRITE) {
          throw new IOException("No space left on device");
        }
      };

  @TempDir Path folder;
  private SimulatedDisk disk;
  private Path path;
  private final Schema.Builder schema = Schema.builder();
  private final Dimension time = schema.unlimited("time");
  private final Dimension x = schema.dimension("x", WIDTH);

  @BeforeEach
  void mount() throws IOException {
    disk = new SimulatedDisk(folder);
    path = disk.path("file");
  }

  @Test
  void aPartOfACompressedChunkOutlivesAFullDisk() throws IOException {
    Variable v = schema.variable("v", INT32, Encoding.defaults().withDeflate(1), x);
    Region part = Region.at(5).sized(2);
    try (ArrayFile file = create(NetCdf4.FORMAT)) {
      file.write(v, part, new int[] {1, 2});
      disk.before(FULL);
      assertThat(file.readInts(v, part)).containsExactly(1, 2);
      assertThatThrownBy(file::sync).hasMessageContaining("No space");
      disk.before(_ -> {});
      file.sync();
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(v, part)).containsExactly(1, 2);
    }
  }

  @EachFormat
  void theRecordOfAFailedWriteHoldsFillValues(Format format) throws IOException {
    Variable v =
        schema.variable("v", INT32, Encoding.defaults().withChunk(Shape.of(1, WIDTH)), time, x);
    schema.fillValue(v, FILL);
    int[] ones = new int[WIDTH];
    Arrays.fill(ones, 1);
    try (ArrayFile file = create(format)) {
      file.write(v, file.record(v, 0), ones);
      disk.before(FULL);
      assertThatThrownBy(() -> file.write(v, file.record(v, 1), ones))
          .hasMessageContaining("No space");
      assertThatThrownBy(file::commit).hasMessageContaining("No space");
      disk.before(_ -> {});
      file.commit();
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(v, file.record(v, 0))).containsOnly(1);
      assertThat(file.readInts(v, file.record(v, 1))).containsOnly(FILL);
    }
  }

  @EachFormat
  void nothingIsWrittenAfterACommitHasFailedPartWay(Format format) throws IOException {
    Variable v = schema.variable("v", INT32, time);
    try (ArrayFile file = create(format)) {
      file.append().set(v, 1).commit();
      file.writeLong(v, 2, 1);
      disk.before(FULL);
      assertThatThrownBy(file::commit).hasMessageContaining("No space");
      disk.before(_ -> {});
      assertThatThrownBy(() -> file.writeLong(v, 3, 0)).hasMessageContaining("reopen it");
      assertThatThrownBy(() -> file.extend(v, Shape.of(9))).hasMessageContaining("reopen it");
      file.abort();
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(v)).containsExactly(1);
    }
  }

  @EachFormat
  void aFailedQuestionOrReadChangesNothing(Format format) throws IOException {
    Variable v = schema.variable("v", INT32, time);
    try (ArrayFile file = create(format)) {
      file.writeLong(v, 70_000, 0);
      assertThatThrownBy(() -> file.variable("missing")).hasMessageContaining("no variable");
      assertThatThrownBy(() -> file.attributes(new Group("missing")))
          .hasMessageContaining("no group");
      assertThatThrownBy(() -> file.readLong(v, 1)).isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> file.readShorts(v, file.record(v, 0)))
          .hasMessageContaining("does not fit");
      assertThatThrownBy(() -> file.readAll(v, file.record(v, 0), new int[2]))
          .hasMessageContaining("memory");
      assertThatThrownBy(() -> file.readStrings(v)).hasMessageContaining("no text");
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      assertThat(file.readInts(v)).containsExactly(70_000);
    }
  }

  @EachFormat
  void aCommitWaitsForOtherThreadsPlainWrites(Format format) throws Exception {
    Variable v = schema.variable("v", INT32, x);
    int count = 1500;
    try (ArrayFile file = ArrayFile.create(folder.resolve("file"), format, schema.build())) {
      var writer =
          new FutureTask<>(() -> {
            for (int i = 0; i < count; i++) {
              file.writeLong(v, i, i);
            }
            return count;
          });
      new Thread(writer).start();
      while (!writer.isDone()) {
        file.commit();
      }
      assertThat(file.readInts(v, Region.at(0).sized(writer.get())))
          .isEqualTo(IntStream.range(0, count).toArray());
    }
  }

  @EachFormat
  void aConversionNeedsABoundedBuffer(Format format) throws IOException {
    Variable v = schema.variable("v", FLOAT32, schema.dimension("y", 200), x);
    double[] values = new double[200 * WIDTH];
    values[values.length - 1] = 0.5;
    try (ArrayFile file = ArrayFile.create(folder.resolve("file"), format, schema.build())) {
      file.write(v, file.shape(v).whole(), values);
      assertThat(Arrays.mismatch(file.readDoubles(v), values)).isEqualTo(-1);
      assertThat(file.peakOffHeapBytes()).isLessThan(10 << 20);
    }
  }

  @EachFormat
  void hostsThatGrowAFileNeverWriteEachOthersBytes(Format format) throws IOException {
    Variable v = schema.variable("v", INT32, schema.dimension("y", 40), x);
    Map<Thread, BitSet> written = new ConcurrentHashMap<>();
    SimulatedHosts.of("01")
        .ranks()
        .run(world -> {
          FileOptions options = SimulatedDisk.OPTIONS.withoutFill();
          try (var file = ArrayFile.create(world, path, format, schema.build(), options)) {
            world.barrier();
            disk.before(call -> {
              if (call.kind() == Kind.WRITE) {
                int from = (int) call.offsetBytes();
                written
                    .computeIfAbsent(Thread.currentThread(), _ -> new BitSet())
                    .set(from, from + call.lengthBytes());
              }
            });
            world.barrier();
            file.write(v, Region.at(0, world.rank() * 100L).sized(40, 100), new int[4000]);
            world.barrier();
            disk.before(_ -> {});
          }
        });
    assertThat(written.values()).extracting(BitSet::cardinality).containsExactly(16_000, 16_000);
  }

  @EachFormat
  void syncWorksInAFolderThatCannotBeRead(Format format) throws IOException {
    var calls = new ArrayList<Kind>();
    disk.before(call -> {
      calls.add(call.kind());
      if (call.kind() == Kind.OPEN && Files.isDirectory(call.path())) {
        calls.clear();
        throw new AccessDeniedException(call.path().toString());
      }
    });
    try (ArrayFile file = create(format)) {
      file.sync();
      assertThat(calls).as("what follows the refusal").isEqualTo(List.of(Kind.FORCE));
    }
  }

  private ArrayFile create(Format format) throws IOException {
    return ArrayFile.create(path, format, schema.build(), SimulatedDisk.OPTIONS);
  }
}
