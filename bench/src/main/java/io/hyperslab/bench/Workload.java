package io.hyperslab.bench;

import io.hyperslab.comm.Communicator;
import java.io.IOException;

/**
 * A benchmark. It is a record of its own options, which reach its {@code main} method in each rank
 * process as {@link Arguments}.
 */
public interface Workload {
  /** Measures on every rank, {@code settings.repetitions()} times. A wrong result throws. */
  void run(Communicator world, Settings settings, Report report) throws IOException;
}
