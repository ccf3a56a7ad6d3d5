package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Futures;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Carries out a plan in rounds. Each rank has two buffers: while it encodes and writes one, a
 * second thread reads and decodes into the other.
 */
final class Pump {
  private static final int ROUND_PIECES = 4096;

  /** Hears, on every rank, how many bytes all ranks wrote in a round. */
  interface Listener {
    void written(long sizeBytes) throws IOException;
  }

  private record Round(List<CopyPlan.Piece> mine, long allBytes, MemorySegment buffer) {}

  private final Communicator ranks;
  private final ArrayFile in;
  private final ArrayFile out;

  Pump(Communicator ranks, ArrayFile in, ArrayFile out) {
    this.ranks = ranks;
    this.in = in;
    this.out = out;
  }

  /** Moves all of the tilings, about {@code roundBytes} a rank at a time. Collective. */
  void run(List<Tiling> tilings, long roundBytes, Listener listener) throws IOException {
    var plan = new CopyPlan(tilings);
    if (plan.isDone()) {
      return;
    }
    long evenShareBytes = Math.ceilDiv(plan.totalBytes(), ranks.size());
    long bufferBytes = Math.max(plan.largestPieceBytes(), Math.min(roundBytes, evenShareBytes));
    // The reader is closed first, which waits for it, so that its memory outlives it.
    try (Arena arena = Arena.ofShared();
        ExecutorService reader =
            Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name("hyperslab-copy").daemon().factory())) {
      Round first = deal(plan, arena.allocate(bufferBytes, Long.BYTES));
      MemorySegment spare = arena.allocate(plan.isDone() ? 0 : bufferBytes, Long.BYTES);
      Round round = Agreement.compute(ranks, "copy", () -> read(first));
      while (!plan.isDone()) {
        Round next = deal(plan, spare);
        Future<Round> coming = reader.submit(() -> read(next));
        write(round, listener);
        spare = round.buffer;
        round = Agreement.compute(ranks, "copy", () -> Futures.await(coming));
      }
      write(round, listener);
    }
  }

  private Round deal(CopyPlan plan, MemorySegment buffer) {
    List<CopyPlan.Piece> mine = List.of();
    long allBytes = 0;
    for (int rank = 0; rank < ranks.size(); rank++) {
      List<CopyPlan.Piece> pieces = plan.take(buffer.byteSize(), ROUND_PIECES);
      allBytes += pieces.stream().mapToLong(CopyPlan.Piece::sizeBytes).sum();
      mine = rank == ranks.rank() ? pieces : mine;
    }
    return new Round(mine, allBytes, buffer);
  }

  private Round read(Round round) throws IOException {
    Batch reads = in.batch();
    try {
      long offsetBytes = 0;
      for (CopyPlan.Piece piece : round.mine) {
        piece
            .route()
            .read(reads, piece.box(), round.buffer.asSlice(offsetBytes, piece.sizeBytes()));
        offsetBytes += piece.sizeBytes();
      }
      reads.complete();
      return round;
    } finally {
      reads.cancel();
    }
  }

  private void write(Round round, Listener listener) throws IOException {
    Batch writes = out.batch();
    try {
      long offsetBytes = 0;
      for (CopyPlan.Piece piece : round.mine) {
        MemorySegment memory = round.buffer.asSlice(offsetBytes, piece.sizeBytes());
        writes.write(piece.route().target(), piece.box(), memory);
        offsetBytes += piece.sizeBytes();
      }
      writes.completeAll();
    } finally {
      writes.cancel();
    }
    listener.written(round.allBytes);
  }
}
