package io.hyperslab.aeron;

import io.hyperslab.HyperslabException;
import io.hyperslab.aeron.trace.Summary;
import io.hyperslab.aeron.trace.Timeline;
import io.hyperslab.aeron.trace.TraceFormat;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * The calls that the ranks of a job recorded, whether it finished, failed or is still running. Each
 * report reads the files anew, in constant memory. Any thread may call.
 */
public final class Trace {
  private final Map<Integer, Path> filesByRank;

  private Trace(Map<Integer, Path> filesByRank) {
    this.filesByRank = filesByRank;
  }

  /** Finds the traces in a folder that was given to {@link Launcher#trace}. */
  public static Trace read(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new HyperslabException(folder + " is not a folder");
    }
    Map<Integer, Path> files = TraceFormat.filesIn(folder);
    if (files.isEmpty()) {
      throw new HyperslabException(folder + " holds no trace: it has no file such as rank-0.trace");
    }
    return new Trace(files);
  }

  /** Prints the time spent in each kind of call, and where each rank stopped. */
  public void summary(Appendable out) throws IOException {
    Summary.write(filesByRank, out);
  }

  /** Writes every call as Trace Event JSON, for Perfetto. The writer is flushed and left open. */
  public void timeline(Writer out) throws IOException {
    Timeline.write(filesByRank, out);
  }
}
