package io.hyperslab.bench.cdf5;

import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import java.io.IOException;
import java.lang.foreign.Arena;

/**
 * Ranks write a CDF-5 checkpoint of 20 variables in two batches.
 *
 * @param file the file to write, which is deleted first
 * @param edge the edge of each rank's cube
 * @param buffered whether to post copies of the buffers
 * @param carved whether all buffers come from one allocation
 * @param read whether to read the file back and verify it
 */
public record Cdf5Workload(String file, int edge, boolean buffered, boolean carved, boolean read)
    implements Workload {
  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(
        args, in -> new Cdf5Workload(in.text(), in.number(), in.flag(), in.flag(), in.flag()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      var run = new Cdf5Run(this, world, settings, report, arena);
      for (int i = 0; i < settings.repetitions(); i++) {
        run.write();
        if (read) {
          run.readBack();
        }
      }
    }
  }
}
