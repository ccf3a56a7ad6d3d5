package io.hyperslab.gates;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One benchmark method with one value for each of its parameters. */
record GateCase(String className, String method, Map<String, String> parameters) {
  private static final int ITERATIONS = 12;
  private static final long ITERATION_MILLIS = 100;

  /** The cost of one call. */
  record Score(double nanos, double allocatedBytes) {}

  /**
   * Measures in a new JVM. Noise and cold code only ever add to a cost, so the least iteration
   * counts, and there is no separate warm-up. Each later attempt has longer iterations, which
   * spreads JMH's own garbage, about 6 KB an iteration, over more calls on a slow machine.
   */
  Score measure(int attempt) throws RunnerException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include("^\\Q" + className + "." + method + "\\E$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(0)
            .measurementIterations(ITERATIONS)
            .measurementTime(TimeValue.milliseconds(ITERATION_MILLIS * attempt))
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    parameters.forEach(options::param);
    RunResult result = new Runner(options.build()).runSingle();
    DoubleStream.Builder nanos = DoubleStream.builder();
    DoubleStream.Builder bytes = DoubleStream.builder();
    for (IterationResult each : result.getAggregatedResult().getIterationResults()) {
      nanos.add(each.getPrimaryResult().getScore());
      var allocated = each.getSecondaryResults().get("gc.alloc.rate.norm");
      // JMH leaves the figure out when the counters did not move.
      bytes.add(allocated == null ? 0 : allocated.getScore());
    }
    return new Score(nanos.build().min().orElseThrow(), bytes.build().min().orElseThrow());
  }

  @Override
  public String toString() {
    String name = className.substring(className.lastIndexOf('.') + 1) + "." + method;
    return parameters.isEmpty() ? name : name + parameters;
  }
}
