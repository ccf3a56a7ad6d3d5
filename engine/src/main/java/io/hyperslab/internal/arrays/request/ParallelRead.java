package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ReadLimits;
import io.hyperslab.internal.arrays.format.Tile;
import io.hyperslab.internal.arrays.request.Reads.Piece;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a large read on the calling thread and on helpers from the common pool. The caller
 * works too, so a busy pool costs only speed. No helper touches the memory once {@link #run} has
 * returned. Confined memory is filled by its owner alone: helpers then only decode.
 */
final class ParallelRead {
  private static final int MOST_PIECES_IN_TURN = 256;

  /** From here on, decoding outweighs the cost of waking a helper. */
  private static final long SHARED_DECODING_BYTES = 64 << 10;

  private final Reads reads;
  private final Reads.@Nullable Sink sink;
  private final boolean isShared;
  private final int helpers;
  private final Thread caller = Thread.currentThread();

  // All of these are guarded by this.
  private final Deque<TileWalk> walks;

  private final Deque<Agreement.Step> undelivered = new ArrayDeque<>();
  private @Nullable Piece begun;
  private int working;
  private @Nullable Throwable failure;

  private ParallelRead(
      Reads reads, List<TileWalk> walks, Reads.@Nullable Sink sink, boolean isShared, int helpers) {
    this.reads = reads;
    this.walks = new ArrayDeque<>(walks);
    this.sink = sink;
    this.isShared = isShared;
    this.helpers = helpers;
  }

  /** Does all the work, if it can keep several threads busy and the heap has room for them. */
  static boolean run(Reads reads, List<TileWalk> walks, Reads.@Nullable Sink sink, int mostThreads)
      throws IOException {
    double decodingTurns = 0;
    double plainTurns = 0;
    long largestChunkBytes = 1;
    boolean isShared = true;
    for (TileWalk walk : walks) {
      Shape chunk = walk.tiles.chunk();
      if (chunk != null && walk.tiles.isFiltered()) {
        long chunkBytes = chunk.elementCount() * walk.tiles.element().sizeBytes();
        largestChunkBytes = Math.max(largestChunkBytes, chunkBytes);
        decodingTurns +=
            walk.tileCount() * Math.min(1, (double) chunkBytes / SHARED_DECODING_BYTES);
      } else if (sink == null) {
        plainTurns += (double) walk.sizeBytes() / Reads.TURN_BYTES;
      }
      isShared &= !walk.isConfined();
    }
    // Each thread holds two arrays for the chunk that it decodes, and two that await delivery.
    long room = ReadLimits.HEAP_BYTES / 4 / largestChunkBytes;
    long turns = (long) (decodingTurns + (isShared ? plainTurns : 0));
    int threads = Math.clamp(Math.min(turns, room), 1, mostThreads);
    if (threads > 1) {
      new ParallelRead(reads, walks, sink, isShared, threads - 1).run();
    }
    return threads > 1;
  }

  private void run() throws IOException {
    for (int i = 0; i < helpers; i++) {
      ForkJoinPool.commonPool().execute(this::work);
    }
    work();
    Causes.rethrow(failure);
  }

  private void work() {
    for (Agreement.Step turn = beginTurn(); turn != null; turn = beginTurn()) {
      try {
        turn.run();
      } catch (IOException | RuntimeException | Error e) {
        fail(e);
      } finally {
        endTurn();
      }
    }
  }

  private synchronized Agreement.@Nullable Step beginTurn() {
    awaitWork();
    if (isCaller() && !undelivered.isEmpty()) {
      working++;
      return undelivered.removeFirst();
    }
    if (walks.isEmpty()) {
      return null;
    }
    working++;
    var pieces = new ArrayList<Piece>();
    try {
      take(pieces);
    } catch (IOException | RuntimeException | Error e) {
      fail(e);
    }
    return () -> carryOut(pieces);
  }

  private synchronized void endTurn() {
    working--;
    notifyAll();
  }

  /** The caller outlasts every helper's turn, and helpers stay only a little ahead of it. */
  private synchronized void awaitWork() {
    boolean interrupted = false;
    while (isCaller()
        ? undelivered.isEmpty() && walks.isEmpty() && working > 0
        : !walks.isEmpty() && undelivered.size() > helpers) {
      try {
        wait();
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes one filtered chunk, or about a turn of other data. */
  private void take(List<Piece> pieces) throws IOException {
    long sizeBytes = 0;
    while (!walks.isEmpty()
        && sizeBytes < Reads.TURN_BYTES
        && pieces.size() < MOST_PIECES_IN_TURN) {
      TileWalk walk = walks.getFirst();
      Piece piece = begun != null ? begun : walk.next() ? reads.locate(walk) : null;
      begun = null;
      if (piece == null) {
        walks.removeFirst();
        continue;
      }
      long elementBytes = walk.tiles.element().sizeBytes();
      long turnBytes = Math.ceilDiv(Reads.TURN_BYTES, elementBytes) * elementBytes;
      Transfer all = piece.transfer();
      if (piece.tile() instanceof Tile.Plain && all.sizeBytes() > turnBytes) {
        begun =
            new Piece(piece.tile(), all.slice(turnBytes, all.sizeBytes() - turnBytes), false, walk);
        piece = new Piece(piece.tile(), all.slice(0, turnBytes), false, walk);
      }
      pieces.add(piece);
      sizeBytes += piece.tile() instanceof Tile.Encoded ? Reads.TURN_BYTES : all.sizeBytes();
    }
  }

  private void carryOut(List<Piece> pieces) throws IOException {
    var plain = new ArrayList<Transfer>();
    for (Piece piece : pieces) {
      if (piece.tile() instanceof Tile.Plain) {
        plain.add(piece.transfer());
      } else {
        ChunkBuffer buffer = reads.borrowBuffer();
        MemorySegment tile = reads.fetch(piece, buffer);
        deliver(() -> {
          Reads.deliver(piece, tile);
          reads.returnBuffer(buffer);
        });
      }
    }
    if (!plain.isEmpty()) {
      deliver(() -> reads.read(plain, sink));
    }
  }

  private void deliver(Agreement.Step step) throws IOException {
    if (isShared || isCaller()) {
      step.run();
    } else {
      synchronized (this) {
        undelivered.add(step);
      }
    }
  }

  private synchronized void fail(Throwable cause) {
    failure = failure == null ? cause : failure;
    walks.clear();
    undelivered.clear();
  }

  private boolean isCaller() {
    return Thread.currentThread().equals(caller);
  }
}
