package io.hyperslab.bench;

import com.google.gson.Gson;
import io.hyperslab.aeron.Launcher;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Ranks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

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
        launcher.run(RankMain.class.getName(), arguments(workload, settings));
      }
    }
  }

  /** Returns the arguments on which {@link RankMain} runs the workload. */
  public static List<String> arguments(Workload workload, Settings settings) {
    var gson = new Gson();
    return List.of(workload.getClass().getName(), gson.toJson(workload), gson.toJson(settings));
  }

  static void join(Workload workload, Settings settings) throws IOException {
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
