package io.hyperslab.bench;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import java.io.IOException;
import java.util.List;

/** Times work as the native peers do: from a barrier until the slowest rank is done. */
public final class Timing {
  /** The bytes in a mebibyte. */
  public static final double MIB = 1 << 20;

  private Timing() {}

  /** Work to time. */
  @FunctionalInterface
  public interface Work {
    /** Does the work. */
    void run() throws IOException;
  }

  /** Returns the slowest rank's seconds. Collective. */
  public static double seconds(Communicator world, Work work) throws IOException {
    world.barrier();
    long beginNanos = System.nanoTime();
    work.run();
    return world.allReduce(System.nanoTime() - beginNanos, Operator.MAX) / 1e9;
  }

  /** Returns the middle value; of an even number, the upper of the two, as the peers do. */
  public static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
