package io.hyperslab.tests.release;

import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Formats;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A little of everything that a rank can do, checked. As a program, it is one rank of a job. */
final class MixedWork {
  private static final int CELLS = 300_000;

  private MixedWork() {}

  public static void main(String[] args) throws IOException {
    try (Job job = Job.join()) {
      run(job.world(), Path.of(args[0]));
    }
  }

  static void run(Communicator world, Path folder) throws IOException {
    int next = (world.rank() + 1) % world.size();
    int previous = (world.rank() + world.size() - 1) % world.size();
    MemorySegment mine = world.allocate(CELLS * Integer.BYTES);
    mine.copyFrom(MemorySegment.ofArray(cells(world.rank())));

    try (var arena = Arena.ofShared()) {
      MemorySegment received = arena.allocate(mine.byteSize(), 8);
      world.sendReceive(Slab.of(mine), next, 0, Slab.of(received), previous, 0);
      assertThat(received.toArray(ValueLayout.JAVA_INT)).isEqualTo(cells(previous));
      MemorySegment returned = arena.allocate(mine.byteSize(), 8);
      world.sendReceive(Slab.of(received), previous, 0, Slab.of(returned), next, 0);
      assertThat(returned.mismatch(mine)).isNegative();
    }
    try (Window window = Window.allocate(world, mine.byteSize())) {
      try (Epoch epoch = window.lockExclusive(next)) {
        epoch.put(Slab.of(mine), 0, Datatype.contiguous(CELLS, INT32));
      }
      world.barrier();
      assertThat(window.memory().toArray(ValueLayout.JAVA_INT)).isEqualTo(cells(previous));
    }
    for (Format format : Formats.all()) {
      checkpoint(world, folder.resolve(format.id()), format, mine);
      writeBehind(world, folder.resolve("behind"), format);
    }
    world.free(mine);
  }

  private static void checkpoint(Communicator world, Path path, Format format, MemorySegment mine)
      throws IOException {
    var schema = Schema.builder();
    Variable grid =
        schema.variable(
            "grid", INT32, schema.dimension("rank", world.size()), schema.dimension("cell", CELLS));
    FileOptions options = FileOptions.defaults().replacing();
    try (var file = ArrayFile.create(world, path, format, schema.build(), options)) {
      file.writeAll(grid, row(world.rank()), Slab.of(mine));
    }
    try (var file = ArrayFile.open(world, path)) {
      int next = (world.rank() + 1) % world.size();
      assertThat(file.readInts(grid, row(next))).isEqualTo(cells(next));
    }
  }

  /** Commits three compressed records in the background, and aborts with a fourth under way. */
  private static void writeBehind(Communicator world, Path path, Format format) throws IOException {
    var schema = Schema.builder();
    Variable series =
        schema.variable(
            "series",
            INT32,
            Encoding.defaults().withDeflate(1),
            schema.unlimited("time"),
            schema.dimension("cell", world.size() * 1000L));
    int[] values = new int[1000];
    FileOptions options = FileOptions.defaults().replacing();
    try (var file = ArrayFile.create(world, path, format, schema.build(), options)) {
      Batch batch = file.batch();
      for (int record = 0; record < 4; record++) {
        Arrays.fill(values, record);
        Region share = Region.at(record, world.rank() * 1000L).sized(1, 1000);
        batch.writeCopy(series, share, Slab.of(values));
        batch.startAll();
        if (record < 3) {
          file.startCommit();
        }
      }
      file.abort();
    }
    try (var file = ArrayFile.open(world, path)) {
      assertThat(Arrays.stream(file.readInts(series)).distinct()).containsExactly(0, 1, 2);
    }
  }

  private static Region row(int rank) {
    return Region.at(rank, 0).sized(1, CELLS);
  }

  private static int[] cells(int rank) {
    return IntStream.range(rank, rank + CELLS).toArray();
  }
}
