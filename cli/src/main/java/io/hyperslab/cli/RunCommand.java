package io.hyperslab.cli;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.bench.Settings.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a user's program on several ranks. */
@Command(name = "run", description = "Run a Java program on several ranks.")
final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec = CommandSpec.create();
  @Mixin RankOptions ranks = new RankOptions();

  @Option(
      names = {"-cp", "--class-path"},
      paramLabel = "PATH",
      description =
          "The program's class path, for a class by default '.'; Hyperslab's own jars are added.")
  String classPath = "";

  @Parameters(index = "0", paramLabel = "MAIN_CLASS|FILE.java", description = "The program.")
  String program = "";

  @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Mode mode = ranks.apply(spec);
    if (mode == Mode.JOINED) {
      throw new ParameterException(
          spec.commandLine(), "under srun or mpiexec, start the program with java itself");
    }
    Launcher launcher =
        Launcher.ranks(ranks.count)
            .withClassPath(classPath.isEmpty() && !program.endsWith(".java") ? "." : classPath)
            .withJvmOptions(ranks.jvmOptions())
            .withUdp(mode == Mode.UDP)
            .withThreads(mode == Mode.THREADS);
    if (!ranks.traceFolder.isEmpty()) {
      launcher = launcher.withTrace(Path.of(ranks.traceFolder));
    }
    launcher.run(program, arguments);
    return 0;
  }
}
