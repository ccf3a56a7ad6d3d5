package io.hyperslab.cli;

import picocli.CommandLine.Command;

/** Groups the benchmarks. */
@Command(
    name = "bench",
    description = "Run a benchmark.",
    subcommands = {
      Cdf5Bench.class,
      HistoryBench.class,
      ViewBench.class,
      H5BlockBench.class,
      H5ReadBench.class,
      LoggerBench.class,
      OverlapBench.class,
      CommBench.class,
      PackBench.class,
      ScalingBench.class
    })
final class BenchCommand {}
