package io.hyperslab.cli;

import io.hyperslab.aeron.Trace;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Reports on the trace of a job. */
@Command(name = "trace", description = "Show where a job's time went and where each rank stopped.")
final class TraceCommand implements Callable<Integer> {
  @Option(
      names = "--timeline",
      paramLabel = "FILE",
      description = "Also write every call to FILE, as JSON that Perfetto opens.")
  @Nullable Path timeline;

  @Parameters(paramLabel = "DIR", description = "The folder that was given to --trace.")
  Path folder = Path.of("");

  @Override
  public Integer call() throws IOException {
    Trace trace = Trace.read(folder);
    Writer out = Main.standardOutput();
    trace.summary(out);
    out.flush();
    if (timeline != null) {
      try (Writer json = Files.newBufferedWriter(timeline)) {
        trace.timeline(json);
      }
    }
    return 0;
  }
}
