package io.hyperslab.bench;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Ranks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;

/** Starts a workload's ranks and prints its report. */
public final class Bench {
  private Bench() {}

  /** Runs the workload to its end; any rank's failure is thrown here. */
  public static void run(Workload workload, Settings settings) throws IOException {
    switch (settings.mode()) {
      case THREADS ->
          Ranks.threads(settings.ranks()).run(world -> asRank(world, workload, settings));
      case JOINED -> join(workload, settings);
      case IPC, UDP -> {
        Launcher launcher =
            Launcher.ranks(settings.ranks())
                .withUdp(settings.mode() == Settings.Mode.UDP)
                .withJvmOptions(settings.jvmOptions());
        if (!settings.traceFolder().isEmpty()) {
          launcher = launcher.withTrace(Path.of(settings.traceFolder()));
        }
        launcher.run(workload.getClass().getName(), Arguments.of(workload, settings));
      }
    }
  }

  /** Runs one rank process, for the main method of a workload that the function rebuilds. */
  public static void rank(String[] args, Function<Arguments, Workload> reader) throws IOException {
    var arguments = new Arguments(args);
    Workload workload = reader.apply(arguments);
    Settings settings = arguments.settings();
    arguments.requireEnd();
    join(workload, settings);
  }

  private static void join(Workload workload, Settings settings) throws IOException {
    try (Job job = Job.join()) {
      asRank(job.world(), workload, settings);
    }
  }

  private static void asRank(Communicator world, Workload workload, Settings settings)
      throws IOException {
    var report = new Report();
    report.fact("ranks", world.size() + describe(settings.mode()));
    workload.run(world, settings, report);
    if (world.rank() == 0) {
      System.out.print(report.render(settings.style()));
      System.out.flush();
    }
  }

  private static String describe(Settings.Mode mode) {
    return switch (mode) {
      case IPC -> " (processes over Aeron IPC)";
      case UDP -> " (processes over Aeron UDP)";
      case THREADS -> " (threads)";
      case JOINED -> " (a joined job)";
    };
  }
}
