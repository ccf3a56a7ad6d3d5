package io.hyperslab.tests.job;

import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Notes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts jobs with {@code hyperslab run}, and looks at their processes. */
final class Jobs {
  private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private Jobs() {}

  /** Prepares a job that keeps its shared memory in a folder of the test's. */
  static ProcessBuilder run(Path memory, Object... arguments) {
    ProcessBuilder command = Cli.command("run", QUICK, List.of(arguments));
    command.environment().put("HYPERSLAB_SHM_DIR", memory.toString());
    return command;
  }

  /** Waits until a rank is ready, and returns its process. */
  static ProcessHandle rank(Notes notes, int rank) throws IOException {
    return ProcessHandle.of(notes.processOf(rank)).orElseThrow();
  }

  /** Whether a process has ended. An orphan that nobody reaps keeps its id, but no command. */
  static boolean hasEnded(ProcessHandle process) {
    return !process.isAlive() || process.info().command().isEmpty();
  }
}
