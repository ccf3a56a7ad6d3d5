package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.view.ViewWorkload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the benchmark of file views. */
@Command(name = "view", description = "Write and read interleaved blocks through file views.")
final class ViewBench extends WorkloadCommand {
  @Option(
      names = "--block",
      paramLabel = "BYTES",
      converter = Positive.class,
      description = "The length of a block; default 4096.")
  int blockBytes = 4096;

  @Parameters(paramLabel = "FILE", description = "The file to write, which is replaced.")
  String file = "";

  @Override
  Workload workload() {
    return new ViewWorkload(file, blockBytes);
  }
}
