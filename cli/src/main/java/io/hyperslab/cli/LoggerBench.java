package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.logger.LoggerWorkload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the logger benchmark. */
@Command(
    name = "logger",
    description = "Commit each record of two deflated variables, on one rank.")
final class LoggerBench extends WorkloadCommand {
  @Option(
      names = "--records",
      paramLabel = "N",
      converter = Positive.class,
      description = "How many to append; default 10000.")
  int records = 10_000;

  @Parameters(paramLabel = "FILE", description = "The netCDF-4 file, which is replaced.")
  String path = "";

  @Override
  Workload workload() {
    return new LoggerWorkload(path, records);
  }
}
