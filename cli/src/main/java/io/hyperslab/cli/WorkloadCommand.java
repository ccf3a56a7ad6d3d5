package io.hyperslab.cli;

import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of every benchmark. */
abstract class WorkloadCommand implements Callable<Integer> {
  enum Storage {
    AUTO,
    MAPPED,
    AGGREGATED,
    POSITIONAL
  }

  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin RankOptions ranks = new RankOptions();

  @Option(
      names = "--storage",
      paramLabel = "KIND",
      description = "auto (default), mapped, aggregated or positional.")
  @Nullable Storage storage;

  @Option(names = "--hint", paramLabel = "KEY=VALUE", description = "A hint for the file.")
  Map<String, String> hints = new LinkedHashMap<>();

  @Option(names = "--sync", description = "Put reaching the disk inside the timing.")
  boolean sync;

  @Option(
      names = "-i",
      paramLabel = "N",
      converter = Positive.class,
      description = "Repetitions in the same processes; default 1.")
  int repetitions = 1;

  @Option(names = "--report", paramLabel = "STYLE", description = "text (default), lines or json.")
  Report.Style style = Report.Style.TEXT;

  /** Returns the workload that the command's own options describe. */
  abstract Workload workload();

  /** Refuses the options as wrong usage, unless a condition holds. */
  void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  @Override
  public Integer call() throws IOException {
    Workload workload = workload();
    if (storage != null) {
      hints.put("storage", storage.name().toLowerCase(Locale.ROOT));
    }
    Bench.run(
        workload,
        new Settings(
            ranks.count,
            ranks.applyHere(spec),
            hints,
            sync,
            repetitions,
            style,
            ranks.jvmOptions(),
            ranks.traceFolder));
    return 0;
  }
}
