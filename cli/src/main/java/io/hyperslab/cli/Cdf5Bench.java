package io.hyperslab.cli;

import io.hyperslab.bench.Report;
import io.hyperslab.bench.Workload;
import io.hyperslab.bench.cdf5.Cdf5Workload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the checkpoint benchmark. */
@Command(name = "cdf5", description = "Write a CDF-5 checkpoint with non-blocking calls.")
final class Cdf5Bench extends WorkloadCommand {
  @Option(
      names = "-l",
      paramLabel = "LEN",
      converter = Positive.class,
      description = "The edge of each rank's cube; default 10.")
  int edge = 10;

  @Option(names = "-b", description = "Use buffered writes.")
  boolean buffered;

  @Option(names = "-c", description = "Carve all buffers from one allocation.")
  boolean carved;

  @Option(names = "-r", description = "Also read the file back and verify it.")
  boolean read;

  @Option(names = "-q", description = "Print only failures.")
  boolean quiet;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file to write, which is replaced; default testfile.nc.")
  String file = "testfile.nc";

  @Override
  Workload workload() {
    if (quiet) {
      style = Report.Style.QUIET;
    }
    return new Cdf5Workload(file, edge, buffered, carved, read);
  }
}
