package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.pack.PackWorkload;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of the pack benchmark. */
@Command(
    name = "pack",
    description = {
      "Pack and unpack ten layouts, beside loops written by hand.",
      "Only rank 0 works, so the default here is one rank in this JVM."
    })
final class PackBench extends WorkloadCommand {
  @Option(
      names = "--warm-up",
      paramLabel = "MS",
      converter = Positive.class,
      description = "Milliseconds that each case runs before any is timed; default 500.")
  int warmUpMillis = 500;

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Run only the layouts with this in their names.")
  String only = "";

  PackBench() {
    ranks.count = 1;
    ranks.kind = RankOptions.Kind.THREADS;
  }

  @Override
  Workload workload() {
    try {
      return new PackWorkload(only, warmUpMillis);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }
}
