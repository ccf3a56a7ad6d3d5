package io.hyperslab.cli;

import io.hyperslab.aeron.launch.VectorModule;
import io.hyperslab.bench.Settings.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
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

  /** Takes the next word even if it looks like one of the command's own options. */
  static final class AnyWord implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new ParameterException(command.commandLine(), "-J needs an option for the JVM");
      }
      option.<List<String>>getValue().add(words.pop());
    }
  }

  private static final String SETTING = "-Dhyperslab.";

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
      parameterConsumer = AnyWord.class,
      description = "An option for each rank's JVM, such as -J-Xmx64m.")
  List<String> anyOptions = new ArrayList<>();

  @Option(names = "-X", paramLabel = "OPTION", description = "Short for -J-X, as in -Xmx64m.")
  List<String> extraOptions = new ArrayList<>();

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "Short for -J-D.")
  List<String> properties = new ArrayList<>();

  @Option(names = "--trace", paramLabel = "DIR", description = "Log each rank's calls in DIR.")
  String traceFolder = "";

  /** Returns the options for the JVMs that the launcher starts. */
  List<String> jvmOptions() {
    List<String> options = new ArrayList<>(anyOptions);
    extraOptions.forEach(option -> options.add("-X" + option));
    properties.forEach(property -> options.add("-D" + property));
    return options;
  }

  /** Checks the options, gives this JVM the library's settings among them, and returns the mode. */
  Mode apply(CommandSpec command) {
    boolean udp = transport == Transport.UDP;
    if (udp && kind == Kind.THREADS) {
      throw new ParameterException(
          command.commandLine(), "--transport udp needs ranks that are processes");
    }
    for (String option : jvmOptions()) {
      if (option.startsWith(SETTING)) {
        String[] parts = option.substring("-D".length()).split("=", 2);
        System.setProperty(parts[0], parts.length == 2 ? parts[1] : "");
      }
    }
    return switch (kind) {
      case PROCESSES -> udp ? Mode.UDP : Mode.IPC;
      case THREADS -> Mode.THREADS;
      case JOINED -> Mode.JOINED;
    };
  }

  /** As {@link #apply}, for a command whose threads or joined rank run in this JVM. */
  Mode applyHere(CommandSpec command) {
    Mode mode = apply(command);
    if (kind != Kind.PROCESSES) {
      if (!jvmOptions().stream().allMatch(option -> option.startsWith(SETTING))) {
        throw new ParameterException(
            command.commandLine(),
            "these ranks run in the command's own JVM; put its options in HYPERSLAB_OPTS");
      }
      VectorModule.load();
      if (!traceFolder.isEmpty()) {
        System.setProperty("hyperslab.trace", traceFolder);
      }
      if (transport == Transport.UDP) {
        System.setProperty("hyperslab.host", Long.toString(ProcessHandle.current().pid()));
      }
    }
    return mode;
  }
}
