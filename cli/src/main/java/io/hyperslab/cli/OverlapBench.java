package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.overlap.OverlapWorkload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the overlap benchmark. */
@Command(
    name = "overlap",
    description = "Time a stencil with no output, with blocking output and with output behind it.")
final class OverlapBench extends WorkloadCommand {
  @Option(
      names = "--edge",
      paramLabel = "N",
      converter = Positive.class,
      description = "The side of each rank's cube; default 256.")
  int edge = 256;

  @Option(
      names = "--steps",
      paramLabel = "N",
      converter = Positive.class,
      description = "How many records to write; default 20.")
  int steps = 20;

  @Parameters(paramLabel = "FILE", description = "The netCDF-4 file, which is replaced.")
  String path = "";

  @Override
  Workload workload() {
    return new OverlapWorkload(path, edge, steps);
  }
}
