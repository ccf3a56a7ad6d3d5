package io.hyperslab.bench.comm;

import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import java.io.IOException;

/**
 * Times messages, collective calls and puts.
 *
 * @param only what the name of a case must contain to be run; empty for all
 */
public record CommWorkload(String only) implements Workload {
  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(args, in -> new CommWorkload(in.text()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    var meter = new Meter(world, report, only);
    for (int i = 0; i < settings.repetitions(); i++) {
      new Exchanges(world, meter).run();
      new Puts(world, meter).run();
    }
    meter.requireAnyCase();
  }
}
