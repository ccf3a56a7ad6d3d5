package io.hyperslab.tools;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Copies a file into any format, in parallel and in bounded memory. The copy has a temporary name
 * until it is complete. A copier is an immutable set of choices.
 *
 * {@snippet lang = java:
 * Copier.to(NetCdf4.FORMAT).withDeflate(4).copy(world, source, target);
 * }
 */
public final class Copier {
  private static final long ROUND_BYTES = 8 << 20;
  private static final int ROUND_PIECES = 4096;
  private static final long ROUND_VALUES = 4096;

  /** Hears how far a copy is: on every rank, in the thread that called {@link #copy}. */
  @FunctionalInterface
  public interface Progress {
    /**
     * Receives the bytes of fixed-size values that all ranks together have copied. Throwing on any
     * rank gives the copy up.
     */
    void update(long doneBytes, long totalBytes) throws IOException;
  }

  private final Format format;
  private final OptionalInt deflateLevel;
  private final FileOptions options;
  private final Progress progress;

  private Copier(Format format, OptionalInt deflateLevel, FileOptions options, Progress progress) {
    this.format = format;
    this.deflateLevel = deflateLevel;
    this.options = options;
    this.progress = progress;
  }

  /** Returns a copier that keeps each variable's chunks and filters, and replaces no file. */
  public static Copier to(Format format) {
    return new Copier(format, OptionalInt.empty(), FileOptions.defaults(), (_, _) -> {});
  }

  /** Compresses every array at a level from 1 to 9; 0 stores them all uncompressed. */
  public Copier withDeflate(int level) {
    if (level < 0 || level > 9) {
      throw new IllegalArgumentException("the deflate level must be 0 to 9, not " + level);
    }
    if (level > 0 && CopySchema.isClassic(format)) {
      throw new IllegalArgumentException(format.id() + " has no compression; use netcdf4");
    }
    return new Copier(format, OptionalInt.of(level), options, progress);
  }

  /** Creates the copy with these options, such as hints or {@link FileOptions#replacing}. */
  public Copier withOptions(FileOptions replacement) {
    return new Copier(format, deflateLevel, replacement, progress);
  }

  /** Reports progress to a listener. */
  public Copier withProgress(Progress listener) {
    return new Copier(format, deflateLevel, options, listener);
  }

  /** Copies on one rank. */
  public void copy(Path source, Path target) throws IOException {
    copy(Communicator.self(), source, target);
  }

  /**
   * Copies with every rank taking a share. Collective; a failure reaches every rank, and leaves the
   * target's name as it was.
   *
   * @throws io.hyperslab.UnsupportedFeatureException naming what the format cannot hold
   */
  public void copy(Communicator ranks, Path source, Path target) throws IOException {
    // netCDF-4 stores the fill mode, which matters to whoever appends to the copy.
    FileOptions chosen =
        (CopySchema.isClassic(format) ? options.withoutFill() : options).publishingOnCommit();
    try (ArrayFile in = ArrayFile.open(ranks, source)) {
      Schema schema =
          Agreement.compute(ranks, "copy", () -> CopySchema.of(in, format, deflateLevel));
      try (ArrayFile out = ArrayFile.create(ranks, target, format, schema, chosen)) {
        copyData(ranks, in, out);
        if (ranks.allReduce(Files.exists(target) ? 1L : 0L, Operator.MAX) == 0) {
          out.commit();
        } else {
          out.sync(); // Power loss must not cost both the old file and the new.
        }
      }
    }
  }

  private void copyData(Communicator ranks, ArrayFile in, ArrayFile out) throws IOException {
    var fixedSize = new ArrayList<Variable>();
    for (Variable variable : in.variables()) {
      if (!in.shape(variable).equals(out.shape(variable))) {
        out.extend(variable, in.shape(variable));
      }
      if (variable.type().datatype().isPresent()) {
        fixedSize.add(variable);
      } else {
        copyValues(ranks, in, out, variable);
      }
    }
    var plan = new CopyPlan(in, out, fixedSize, ROUND_BYTES);
    long evenShareBytes = Math.ceilDiv(plan.totalBytes(), ranks.size());
    long roundBytes = Math.max(plan.largestPieceBytes(), Math.min(ROUND_BYTES, evenShareBytes));
    long doneBytes = 0;
    report(ranks, doneBytes, plan.totalBytes());
    try (Arena arena = Arena.ofShared()) {
      MemorySegment buffer = arena.allocate(roundBytes, Long.BYTES);
      while (!plan.isDone()) {
        List<CopyPlan.Piece> mine = List.of();
        for (int rank = 0; rank < ranks.size(); rank++) {
          List<CopyPlan.Piece> pieces = plan.take(roundBytes, ROUND_PIECES);
          doneBytes += pieces.stream().mapToLong(CopyPlan.Piece::sizeBytes).sum();
          mine = rank == ranks.rank() ? pieces : mine;
        }
        copyRound(in.batch(), out.batch(), mine, buffer);
        report(ranks, doneBytes, plan.totalBytes());
      }
    }
  }

  private void report(Communicator ranks, long doneBytes, long totalBytes) throws IOException {
    Agreement.all(ranks, "copy", () -> progress.update(doneBytes, totalBytes));
  }

  private static void copyRound(
      Batch reads, Batch writes, List<CopyPlan.Piece> pieces, MemorySegment buffer)
      throws IOException {
    try {
      long offsetBytes = 0;
      for (CopyPlan.Piece piece : pieces) {
        MemorySegment memory = buffer.asSlice(offsetBytes, piece.sizeBytes());
        reads.read(piece.variable(), piece.region(), memory);
        writes.write(piece.variable(), piece.region(), memory);
        offsetBytes += piece.sizeBytes();
      }
      reads.completeAll();
      writes.completeAll();
    } finally {
      reads.cancel();
      writes.cancel();
    }
  }

  private static void copyValues(Communicator ranks, ArrayFile in, ArrayFile out, Variable variable)
      throws IOException {
    Shape unit = CopyPlan.unit(variable, out.variable(variable.path()));
    Shape shape = in.shape(variable);
    var tiles = new ChunkWalk(shape.whole(), Boxes.ofUnits(shape, unit, ROUND_VALUES));
    // A scalar has no empty region, so there every rank writes the same value.
    Region nothing = Shape.of(new long[variable.rank()]).whole();
    for (boolean more = tiles.next(); more; ) {
      Region own = nothing;
      for (int rank = 0; rank < ranks.size() && more; rank++) {
        own = rank == ranks.rank() ? tiles.inRegion() : own;
        more = tiles.next();
      }
      Region region = own;
      Values values = Agreement.compute(ranks, "copy", () -> in.readValues(variable, region));
      out.writeValues(variable, region, values);
    }
  }
}
