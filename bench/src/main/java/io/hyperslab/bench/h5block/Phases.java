package io.hyperslab.bench.h5block;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.bench.Report;
import io.hyperslab.bench.Timing;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The seconds that each repetition of writing, or of reading, took to open, transfer and close. */
final class Phases {
  private static final List<String> NAMES =
      List.of("MiB/s", "open s", "transfer s", "close s", "total s");

  private final String verb;
  private final Communicator world;
  private final Report report;
  private final int verbosity;
  private final long sizeBytes;
  private final List<double[]> repetitions = new ArrayList<>();
  private final long[] marksNanos = new long[4];
  private int marks;

  Phases(String verb, Communicator world, Report report, int verbosity, long sizeBytes) {
    this.verb = verb;
    this.world = world;
    this.report = report;
    this.verbosity = verbosity;
    this.sizeBytes = sizeBytes;
  }

  /** Times work that calls {@link #mark} once it has opened, and once it has transferred. */
  void time(Timing.Work work) throws IOException {
    marks = 0;
    double seconds =
        Timing.seconds(
            world,
            () -> {
              mark();
              work.run();
              mark();
            });
    double[] own = new double[NAMES.size()];
    Arrays.setAll(
        own,
        i ->
            i == 0
                ? 0
                : (i < 4 ? marksNanos[i] - marksNanos[i - 1] : marksNanos[3] - marksNanos[0])
                    / 1e9);
    own[0] = sizeBytes / Timing.MIB / world.size() / own[4];
    double[] slowest = new double[own.length];
    world.allReduce(Slab.of(own), Slab.of(slowest), Operator.MAX);
    slowest[0] = sizeBytes / Timing.MIB / seconds;
    slowest[4] = seconds;
    report.add("h5block." + verb, slowest[0], "MiB/s");
    if (verbosity >= 3) {
      report.detail(line(verb + " " + repetitions.size(), slowest));
    }
    if (verbosity >= 5) {
      for (byte[] line : world.allGather(line("  rank " + world.rank(), own).getBytes(UTF_8))) {
        report.detail(new String(line, UTF_8));
      }
    }
    repetitions.add(slowest);
  }

  void mark() {
    marksNanos[marks++] = System.nanoTime();
  }

  void summarize() {
    if (!repetitions.isEmpty()) {
      report.detail(line(verb + " maximum", each(DoubleSummaryStatistics::getMax)));
      report.detail(line(verb + " minimum", each(DoubleSummaryStatistics::getMin)));
      report.detail(line(verb + " mean", each(DoubleSummaryStatistics::getAverage)));
    }
  }

  private double[] each(ToDoubleFunction<DoubleSummaryStatistics> statistic) {
    return IntStream.range(0, NAMES.size())
        .mapToObj(i -> repetitions.stream().mapToDouble(row -> row[i]).summaryStatistics())
        .mapToDouble(statistic)
        .toArray();
  }

  private static String line(String label, double[] values) {
    var line = new StringBuilder(String.format(Locale.ROOT, "%-14s", label));
    for (int i = 0; i < values.length; i++) {
      line.append(
          String.format(Locale.ROOT, i == 0 ? "%10.1f %s" : "  %.6f %s", values[i], NAMES.get(i)));
    }
    return line.toString();
  }
}
