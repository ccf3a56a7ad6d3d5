package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.comm.CommWorkload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of the communication benchmark. */
@Command(name = "comm", description = "Time messages, collective calls and one-sided puts.")
final class CommBench extends WorkloadCommand {
  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Run only the cases with this in their names.")
  String only = "";

  @Override
  Workload workload() {
    return new CommWorkload(only);
  }
}
