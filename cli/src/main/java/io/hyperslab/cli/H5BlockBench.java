package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.h5block.H5BlockWorkload;
import io.hyperslab.bench.h5block.H5BlockWorkload.Access;
import io.hyperslab.bench.h5block.H5BlockWorkload.Storing;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of the field benchmark. */
@Command(name = "h5block", description = "Write or read an H5Block field over time steps.")
final class H5BlockBench extends WorkloadCommand {
  @Option(names = "-w", description = "Write; the default.")
  boolean write;

  @Option(names = "-r", description = "Read and verify; without -w, the files of an earlier run.")
  boolean read;

  @Option(
      names = "-b",
      arity = "3",
      paramLabel = "I J K",
      hideParamSyntax = true,
      converter = Positive.class,
      description = "Each rank's block; default 64 64 64.")
  List<Integer> block = new ArrayList<>();

  @Option(
      names = "-c",
      arity = "3",
      paramLabel = "I J K",
      hideParamSyntax = true,
      converter = Positive.class,
      description = "The chunk shape; default contiguous.")
  List<Integer> chunk = new ArrayList<>();

  @Option(
      names = "-s",
      paramLabel = "N",
      converter = Positive.class,
      description = "Time steps; default 1.")
  int steps = 1;

  @Option(
      names = "-a",
      paramLabel = "BYTES",
      converter = Positive.OrZero.class,
      description = "The alignment; 0 for none, default 1048576.")
  int alignmentBytes = 1 << 20;

  @Option(names = "-n", description = "Store no fill values.")
  boolean noFill;

  @Option(
      names = "-o",
      paramLabel = "DIR",
      description =
          "Repetition r replaces DIR/r.h5; they end as links to one file. Default output.")
  String folder = "output";

  @Option(
      names = "-v",
      paramLabel = "LEVEL",
      converter = Positive.OrZero.class,
      description = "1 summary, 3 each repetition (default), 5 each rank.")
  int verbosity = 3;

  @Option(names = "-posix", description = "Use independent positional writes.")
  boolean posix;

  @Option(
      names = "-lustre",
      description = "Use stripe-aligned aggregated writes, and hold metadata until close.")
  boolean lustre;

  @Option(
      names = "--deflate",
      paramLabel = "LEVEL",
      converter = Positive.OrZero.class,
      description = "Compress chunks, at a level from 1 to 9.")
  int deflateLevel;

  @Option(names = "--shuffle", description = "Shuffle each chunk's bytes.")
  boolean shuffle;

  @Option(names = "--commit", description = "Commit each step.")
  boolean commit;

  @Override
  Workload workload() {
    require(block.size() <= 3 && chunk.size() <= 3, "-b and -c can each be given once");
    require(deflateLevel <= 9, "the deflate level must be 0 to 9, not " + deflateLevel);
    require(!(lustre && commit), "-lustre holds metadata until close, so it excludes --commit");
    require(
        storage == null || !(posix || lustre),
        "-posix and -lustre choose the storage, so they exclude --storage");
    // As in H5Part, -posix wins over -lustre.
    Access access = posix ? Access.POSIX : lustre ? Access.LUSTRE : Access.USUAL;
    var storing =
        new Storing(chunk, alignmentBytes, !noFill, deflateLevel, shuffle, commit, access);
    List<Integer> cells = block.isEmpty() ? List.of(64, 64, 64) : block;
    return new H5BlockWorkload(folder, write || !read, read, cells, steps, storing, verbosity);
  }
}
