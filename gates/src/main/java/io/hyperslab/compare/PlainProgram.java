package io.hyperslab.compare;

import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.cdf5.Cdf5Workload;
import java.io.IOException;

/** One checkpoint by two threads, as the first thing that a JVM with no flags does. */
public final class PlainProgram {
  private PlainProgram() {}

  /** Takes the edge of each rank's cube. */
  public static void main(String[] args) throws IOException {
    var workload = new Cdf5Workload("a.nc", Integer.parseInt(args[0]), false, false, true);
    Bench.run(workload, Settings.of(2, Settings.Mode.THREADS, 1));
  }
}
