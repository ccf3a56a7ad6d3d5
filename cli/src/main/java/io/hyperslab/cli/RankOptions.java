package io.hyperslab.cli;

import io.hyperslab.bench.Settings.Mode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that say what a job's ranks are. */
final class RankOptions {
  enum Kind {
    PROCESSES,
    THREADS,
    JOINED
  }

  enum Transport {
    IPC,
    UDP
  }

  @Option(
      names = "-np",
      paramLabel = "N",
      converter = Positive.class,
      description = "The number of ranks; default 2.")
  int count = 2;

  @Option(
      names = "--ranks",
      paramLabel = "KIND",
      description =
          "processes (default), threads, or joined: this process is one rank, started by srun or"
              + " mpiexec.")
  Kind kind = Kind.PROCESSES;

  @Option(
      names = "--transport",
      paramLabel = "ipc|udp",
      description = "With udp, each rank is a host of its own, on loopback.")
  Transport transport = Transport.IPC;

  @Option(
      names = {"-J", "--jvm-option"},
      paramLabel = "OPTION",
      description = "An option for each rank's JVM, such as -J-Xmx64m.")
  List<String> jvmOptions = new ArrayList<>();

  @Option(names = "--trace", paramLabel = "DIR", description = "Log each rank's calls in DIR.")
  String traceFolder = "";

  Mode mode(CommandSpec command) {
    if (kind == Kind.PROCESSES) {
      return transport == Transport.UDP ? Mode.UDP : Mode.IPC;
    }
    if (transport == Transport.UDP || !jvmOptions.isEmpty() || !traceFolder.isEmpty()) {
      throw new ParameterException(
          command.commandLine(),
          "--transport udp, --trace and JVM options need --ranks processes; HYPERSLAB_OPTS holds"
              + " options for this JVM");
    }
    return kind == Kind.THREADS ? Mode.THREADS : Mode.JOINED;
  }
}
