package io.hyperslab.tests.comm;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small blocking calls leave no garbage, even without the optimising compiler's help. */
@Timeout(120)
class AllocationTest {
  private static final int CALLS = 500;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void smallBlockingCallsAllocateNothing(boolean threads, @TempDir Path folder) throws IOException {
    Launcher.ranks(2)
        .withThreads(threads)
        .withJvmOptions(List.of("-XX:TieredStopAtLevel=1"))
        .run(Rank.class.getName(), List.of(folder.toString()));
    assertThat(folder.resolve("0")).hasContent("0");
    assertThat(folder.resolve("1")).hasContent("0");
  }

  /** Writes the fewest bytes that any batch allocated, since the first ones connect and link. */
  static final class Rank {
    private static final Datatype COLUMN = Datatype.vector(4, 1, 4, Primitive.FLOAT64);
    private static final List<double[]> GRIDS = List.of(new double[16], new double[16]);
    private static final List<Slab> LEFT = columns(0);
    private static final List<Slab> RIGHT = columns(3);

    private Rank() {}

    private static List<Slab> columns(long index) {
      return GRIDS.stream()
          .map(grid -> COLUMN.over(MemorySegment.ofArray(grid), index * Double.BYTES, 1))
          .toList();
    }

    public static void main(String[] args) throws IOException {
      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      try (Job job = Job.join();
          Arena arena = Arena.ofConfined()) {
        Communicator world = job.world();
        Slab heap = Slab.of(new double[4]);
        Slab offHeap = Primitive.FLOAT64.over(arena.allocate(JAVA_DOUBLE, 4));
        long leastBytes = Long.MAX_VALUE;
        for (int batch = 0; batch < 20 && world.allReduce(leastBytes, Operator.MAX) > 0; batch++) {
          long beforeBytes = threads.getCurrentThreadAllocatedBytes();
          for (int i = 0; i < CALLS; i++) {
            converse(world, heap, offHeap, i % 5);
          }
          leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - beforeBytes);
        }
        Files.writeString(
            Path.of(args[0], String.valueOf(world.rank())), String.valueOf(leastBytes));
      }
    }

    private static void converse(Communicator world, Slab heap, Slab offHeap, int tag)
        throws IOException {
      int peer = 1 - world.rank();
      world.send(heap, peer, tag);
      world.receive(offHeap, Communicator.ANY_RANK, tag);
      world.sendReceive(offHeap, peer, tag, heap, peer, tag);
      world.sendReceive(LEFT.get(world.rank()), peer, tag, RIGHT.get(world.rank()), peer, tag);
      world.barrier();
      world.broadcast(heap, tag % 2);
      world.allReduce(heap, offHeap, Operator.SUM);
      world.allReduce(tag, Operator.MAX);
    }
  }
}
