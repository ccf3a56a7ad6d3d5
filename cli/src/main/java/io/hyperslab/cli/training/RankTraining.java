package io.hyperslab.cli.training;

import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.CartesianGrid;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.comm.Ranks;
import io.hyperslab.file.Access;
import io.hyperslab.file.ParallelFile;
import io.hyperslab.file.Position;
import io.hyperslab.file.View;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.hint.Hints;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One rank of the training job. It leaves its files in the working directory. */
public final class RankTraining {
  private static final int VIEW_BYTES = 4 << 20;

  private record Figure(String name, double value) {}

  private RankTraining() {}

  /** Runs the rank. */
  public static void main(String[] args) throws IOException {
    useTheJdk();
    try (Job job = Job.join();
        Arena arena = Arena.ofConfined()) {
      Communicator world = job.world();
      if (world.rank() == 0) {
        // Only rank 0 commits, so the cache is made from its record.
        Files.writeString(Path.of("rank-0"), "rank-pid" + ProcessHandle.current().pid() + ".conf");
      }
      communicate(world, arena);
      for (String storage : List.of("aggregated", "auto")) {
        Hints hints = Hints.none().with("storage", storage);
        var arrays = new ArrayTraining(world, hints, arena);
        arrays.model(Path.of("classic.nc"), Cdf.V5);
        arrays.model(Path.of("enhanced.nc"), NetCdf4.FORMAT);
        arrays.compressed(Path.of("compressed.h5"), Hdf5.FORMAT);
        arrays.steps(Path.of("steps.h5"));
        for (int blockBytes : new int[] {64, 1 << 16}) {
          interleave(world, hints, blockBytes, Slab.of(arena.allocate(VIEW_BYTES)));
        }
      }
    }
    Ranks.threads(2).run(world -> world.allReduce(1, Operator.SUM));
  }

  /** What most programs do around their work: records, streams, and printing figures. */
  private static void useTheJdk() {
    var figure = new Figure("pi", Math.PI);
    List<Integer> sizes = Stream.of(2, 1).sorted().map(size -> size + 1).toList();
    System.out.printf(Locale.ROOT, "%-8s %8.3f %d %s%n", figure, 0.5, figure.hashCode(), sizes);
  }

  private static void communicate(Communicator world, Arena arena) throws IOException {
    int next = (world.rank() + 1) % world.size();
    Datatype column = Datatype.vector(4, 1, 4, FLOAT64);
    world.barrier();
    world.sendReceive(
        column.over(new double[16]), next, 0, Slab.of(new double[4]), Communicator.ANY_RANK, 0);
    Slab large = Slab.of(arena.allocate(1 << 20));
    world.sendReceive(large, next, 0, Slab.of(arena.allocate(1 << 20)), Communicator.ANY_RANK, 0);
    world.broadcast(large, 0);
    world.allReduce(0.5, Operator.SUM);
    world.allReduce(1L, Operator.MAX);
    world.exclusiveScan(1L, Operator.SUM);
    Slab sum = Slab.of(new double[1]);
    world.startAllReduce(sum, sum, Operator.SUM).await();
    try (CartesianGrid grid = CartesianGrid.of(world, Shape.evenGrid(world.size(), 2));
        Window window = Window.allocate(grid.communicator(), 16 * Double.BYTES);
        Epoch epoch = window.fence()) {
      epoch.at(next).put(Slab.of(new double[4]), 0, column);
      grid.exchange(Slab.of(new double[4]), Slab.of(new double[4]));
    }
  }

  private static void interleave(Communicator world, Hints hints, int blockBytes, Slab values)
      throws IOException {
    Datatype block = Datatype.contiguous(blockBytes / Integer.BYTES, INT32);
    Datatype tile = Datatype.resized(0, (long) blockBytes * world.size(), block);
    Path path = Path.of("blocks.bin");
    try (ParallelFile file = ParallelFile.open(world, path, Access.WRITE_OR_CREATE, hints)) {
      file.setView(View.of((long) blockBytes * world.rank(), INT32, tile));
      file.writeAll(values);
      file.readAll(Position.at(0), values);
    }
  }
}
