package io.hyperslab.cli;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.cli.training.RankTraining;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The program from which the command's own ahead-of-time caches are made. */
final class CommandTraining {
  private static final String PROGRAM =
      """
      import io.hyperslab.comm.*;

      record Part(int rank) {}

      void main() throws IOException {
        try (var job = Job.join()) {
          for (Part part : List.of(1).stream().map(n -> new Part(n)).toList()) {
            IO.println("sum " + job.world().allReduce(part.rank(), Operator.SUM));
          }
        }
      }
      """;

  /**
   * Ranks give to the optimising compiler, on first use, whatever it compiled in training. These
   * thresholds leave only the copy loops to it, so that they never queue behind start-up code.
   */
  private static final List<String> RECORDING =
      List.of(
          "-XX:AOTMode=record",
          "-XX:AOTConfiguration=rank-%p.conf",
          "-XX:Tier4InvocationThreshold=500000",
          "-XX:Tier4CompileThreshold=500000",
          "-XX:Tier4BackEdgeThreshold=500000");

  private CommandTraining() {}

  /**
   * Takes "reader", for the commands that read files, "compiler", for the running of source files,
   * or "command", which also records the ranks of {@link RankTraining}. Works in the current
   * directory.
   */
  public static void main(String[] args) throws IOException {
    if (args[0].equals("reader")) {
      SampleTraining.run();
      CompressionTraining.run();
      System.exit(0); // As the command does, which loads classes too.
    }
    if (args[0].equals("compiler")) {
      Files.writeString(Path.of("Sum.java"), PROGRAM);
      run("run -np 2 -cp . -XX:AOTMode=off -XX:TieredStopAtLevel=1 Sum.java");
      return;
    }
    Launcher.ranks(2).withJvmOptions(RECORDING).run(RankTraining.class.getName(), List.of());
    run("run -np 1 -XX:AOTMode=off -XX:TieredStopAtLevel=1 " + Main.class.getName() + " --version");
    run("bench cdf5 -np 1 -l 1 -q -XX:TieredStopAtLevel=1 bench.nc");
    CompressionTraining.run();
  }

  static void run(String line) {
    if (Main.execute(line.split(" ", -1)) != 0) {
      throw new IllegalStateException("training failed in: hyperslab " + line);
    }
  }
}
