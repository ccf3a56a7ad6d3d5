package io.hyperslab.bench.h5block;

import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.vote.Agreement;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Ranks write or read a float field over time steps, each its own block.
 *
 * @param folder where repetition r has its file, r.h5
 * @param block each rank's cells along i, j and k
 * @param storing how the field is stored
 * @param verbosity 1 for a summary, 3 for each repetition too, 5 for each rank too
 */
public record H5BlockWorkload(
    String folder,
    boolean write,
    boolean read,
    List<Integer> block,
    int steps,
    Storing storing,
    int verbosity)
    implements Workload {
  /** How bytes reach the file. */
  public enum Access {
    /** As the common options say. */
    USUAL,
    /** By independent positional calls. */
    POSIX,
    /** Through aggregators that own whole stripes, with no commit before the close. */
    LUSTRE
  }

  /**
   * How the field is stored.
   *
   * @param chunk the chunk's cells along i, j and k; empty for the default layout
   * @param deflateLevel 0 for no compression
   * @param commitsSteps whether each step is committed
   */
  public record Storing(
      List<Integer> chunk,
      long alignmentBytes,
      boolean fills,
      int deflateLevel,
      boolean shuffles,
      boolean commitsSteps,
      Access access) {}

  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(
        args,
        in ->
            new H5BlockWorkload(
                in.text(),
                in.flag(),
                in.flag(),
                in.list(in::number),
                in.number(),
                new Storing(
                    in.list(in::number),
                    in.number(),
                    in.flag(),
                    in.number(),
                    in.flag(),
                    in.flag(),
                    Access.valueOf(in.text())),
                in.number()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      var field = new TestField(world, block, steps, arena);
      var run = new H5BlockRun(this, world, settings, field);
      var writes = new Phases("write", world, report, verbosity, field.totalBytes());
      var reads = new Phases("read", world, report, verbosity, field.totalBytes());
      Agreement.onRoot(world, "bench", () -> prepareFolder());
      if (write) {
        field.fill();
      }
      for (int i = 0; i < settings.repetitions(); i++) {
        Path path = Path.of(folder, i + ".h5");
        if (write) {
          run.write(path, writes);
        }
        if (read) {
          run.read(path, reads);
        }
      }
      run.restoreNames();
      run.describe(report);
      writes.summarize();
      reads.summarize();
    }
  }

  private void prepareFolder() throws IOException {
    if (write) {
      Files.createDirectories(Path.of(folder));
    }
  }
}
