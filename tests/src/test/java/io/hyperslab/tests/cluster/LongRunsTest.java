package io.hyperslab.tests.cluster;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.SimulatedHosts;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import io.hyperslab.tests.support.disk.SimulatedDisk.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hosts write the insides of their long runs themselves, and still never share a page. */
@Timeout(120)
class LongRunsTest {
  private static final int HOSTS = 3;
  private static final int CELLS = 700_001;
  private static final int PAGE_BYTES = 64 << 10;
  private static final FileOptions OPTIONS = FileOptions.defaults().withoutFill();

  private final Schema.Builder schema = Schema.builder();
  private final Variable v = schema.variable("v", INT32, schema.dimension("x", HOSTS * CELLS));
  private final SimulatedHosts hosts = new SimulatedHosts(HOSTS, rank -> rank);
  @TempDir Path folder;
  private SimulatedDisk disk;

  @BeforeEach
  void mount() throws IOException {
    disk = new SimulatedDisk(folder);
  }

  @EachFormat
  void eachPageHasOneWriter(Format format) throws IOException {
    Schema built = schema.build();
    Map<Long, Set<Thread>> writers = new ConcurrentHashMap<>();
    Map<Thread, Integer> ranks = new ConcurrentHashMap<>();
    var ownBytes = new AtomicLongArray(HOSTS);
    SimulatedDisk.Hook note =
        call -> {
          if (call.kind() != Kind.WRITE) {
            return;
          }
          long lastPage = (call.offsetBytes() + call.lengthBytes() - 1) / PAGE_BYTES;
          for (long page = call.offsetBytes() / PAGE_BYTES; page <= lastPage; page++) {
            writers
                .computeIfAbsent(page, _ -> ConcurrentHashMap.newKeySet())
                .add(Thread.currentThread());
          }
          Integer rank = ranks.get(Thread.currentThread());
          if (rank != null) {
            ownBytes.addAndGet(rank, call.lengthBytes());
          }
        };
    hosts
        .ranks()
        .run(world -> {
          ranks.put(Thread.currentThread(), world.rank());
          try (var file = ArrayFile.create(world, disk.path("file"), format, built, OPTIONS)) {
            hook(world, note);
            writeAll(world, file);
            hook(world, _ -> {});
          }
        });
    assertThat(writers.values()).isNotEmpty().allMatch(threads -> threads.size() == 1);
    for (int rank = 0; rank < HOSTS; rank++) {
      assertThat(ownBytes.get(rank)).isCloseTo(4L * CELLS, within(3L * PAGE_BYTES));
    }
    try (var file = ArrayFile.open(folder.resolve("file"))) {
      int[] found = new int[HOSTS * CELLS];
      file.read(file.variable("v"), Region.at(0).sized(found.length), found);
      assertThat(Arrays.mismatch(found, IntStream.range(0, found.length).toArray())).isNegative();
    }
  }

  @EachFormat
  void aFailureInsideOneRunReachesEveryRank(Format format) throws IOException {
    Schema built = schema.build();
    long middleBytes = 4L * CELLS * HOSTS / 2;
    SimulatedDisk.Hook full =
        call -> {
          long afterBytes = middleBytes - call.offsetBytes();
          if (call.kind() == Kind.WRITE && afterBytes >= 0 && afterBytes < call.lengthBytes()) {
            throw new IOException("No space left on device");
          }
        };
    Set<Integer> told = ConcurrentHashMap.newKeySet();
    hosts
        .ranks()
        .run(world -> {
          var file = ArrayFile.create(world, disk.path("file"), format, built, OPTIONS);
          hook(world, full);
          assertThatThrownBy(() -> writeAll(world, file))
              .isInstanceOf(IOException.class)
              .hasMessageContaining("No space left");
          hook(world, _ -> {});
          assertThatThrownBy(file::close).hasMessageContaining("closed without committing");
          told.add(world.rank());
        });
    assertThat(told).hasSize(HOSTS);
  }

  private void hook(Communicator world, SimulatedDisk.Hook hook) throws IOException {
    world.barrier();
    disk.before(hook);
    world.barrier();
  }

  private void writeAll(Communicator world, ArrayFile file) throws IOException {
    int first = world.rank() * CELLS;
    file.writeAll(
        v, Region.at(first).sized(CELLS), IntStream.range(first, first + CELLS).toArray());
  }
}
