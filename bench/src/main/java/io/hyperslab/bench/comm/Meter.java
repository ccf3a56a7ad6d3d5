package io.hyperslab.bench.comm;

import io.hyperslab.HyperslabException;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Timing;
import io.hyperslab.comm.Communicator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Times a case as the peer does, by the median of nine batches, once the compiler has warmed it.
 */
final class Meter {
  private static final int BATCHES = 9;
  private static final double FIRST_WARM_UP_SECONDS = 1.5;
  private static final double LATER_WARM_UP_SECONDS = 0.1;

  private final Communicator world;
  private final Report report;
  private final String only;
  private final Set<String> warmed = new HashSet<>();

  Meter(Communicator world, Report report, String only) {
    this.world = world;
    this.report = report;
    this.only = only;
  }

  /** Whether the case was asked for. */
  boolean wants(String name) {
    return name.contains(only);
  }

  /**
   * Reports the microseconds of one operation. Collective.
   *
   * @param operations how many of them one batch makes
   */
  void measure(String name, int operations, Timing.Work batch) throws IOException {
    double warmUpSeconds = warmed.add(name) ? FIRST_WARM_UP_SECONDS : LATER_WARM_UP_SECONDS;
    // Every rank gets the same figures, so all stop together.
    for (double seconds = 0; seconds < warmUpSeconds; ) {
      seconds += Timing.seconds(world, batch);
    }
    List<Double> samples = new ArrayList<>();
    for (int i = 0; i < BATCHES; i++) {
      samples.add(Timing.seconds(world, batch));
    }
    report.add(name, Timing.median(samples) * 1e6 / operations, "us");
  }

  void requireAnyCase() throws HyperslabException {
    if (warmed.isEmpty()) {
      throw new HyperslabException("no case has '%s' in its name".formatted(only));
    }
  }
}
