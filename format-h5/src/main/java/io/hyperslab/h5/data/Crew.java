package io.hyperslab.h5.data;

import io.hyperslab.h5.filter.ChunkBuffer;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Transfer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the pieces of some reads, on the calling thread and on helpers from the common pool.
 * The caller works too, so a busy pool costs only speed. No helper touches the memory once {@link
 * #run} has returned. Confined memory is filled by its owner alone: helpers then only decode.
 */
final class Crew {
  private static final int MOST_PIECES_IN_TURN = 256;

  /** Takes the unfiltered pieces of a turn, on any thread. */
  interface Reader {
    void read(List<Transfer> transfers) throws IOException;
  }

  private final Reader reader;
  private final DecodedChunks chunks;
  private final long turnBytes;
  private final boolean isShared;
  private final Thread caller = Thread.currentThread();

  // All of these are guarded by this.
  private final Deque<Pieces> reads;
  private final Deque<ChunkBuffer> buffers = new ArrayDeque<>();
  private final Deque<Agreement.Step> undelivered = new ArrayDeque<>();
  private int helpers;
  private int working;
  private @Nullable Throwable failure;

  /**
   * Prepares to work in turns of one filtered chunk, or about {@code turnBytes} of other data.
   *
   * @param isShared whether every thread may touch the reads' memory
   */
  Crew(Reader reader, DecodedChunks chunks, List<Pieces> reads, long turnBytes, boolean isShared) {
    this.reader = reader;
    this.chunks = chunks;
    this.reads = new ArrayDeque<>(reads);
    this.turnBytes = turnBytes;
    this.isShared = isShared;
  }

  /** Does all the work, with up to {@code helperCount} other threads. */
  void run(int helperCount) throws IOException {
    helpers = helperCount;
    for (int i = 0; i < helperCount; i++) {
      ForkJoinPool.commonPool().execute(this::work);
    }
    work();
    switch (failure) {
      case null -> {}
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      default -> throw (Error) failure;
    }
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
    if (reads.isEmpty()) {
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
        ? undelivered.isEmpty() && reads.isEmpty() && working > 0
        : !reads.isEmpty() && undelivered.size() > helpers) {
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

  private void take(List<Piece> pieces) throws IOException {
    long sizeBytes = 0;
    while (!reads.isEmpty() && sizeBytes < turnBytes && pieces.size() < MOST_PIECES_IN_TURN) {
      Piece piece = reads.getFirst().next();
      if (piece == null) {
        reads.removeFirst();
      } else {
        pieces.add(piece);
        sizeBytes =
            piece instanceof Piece.Encoded ? turnBytes : sizeBytes + piece.target().sizeBytes();
      }
    }
  }

  private void carryOut(List<Piece> pieces) throws IOException {
    var transfers = new ArrayList<Transfer>();
    for (Piece piece : pieces) {
      switch (piece) {
        case Piece.Direct(Transfer transfer) -> transfers.add(transfer);
        case Piece.Known known -> deliver(known::deliver);
        case Piece.Encoded encoded -> {
          ChunkBuffer buffer = borrowBuffer();
          byte[] decoded = chunks.decode(encoded, buffer);
          deliver(() -> {
            encoded.deliver(decoded);
            returnBuffer(buffer);
          });
        }
      }
    }
    if (!transfers.isEmpty()) {
      deliver(() -> reader.read(transfers));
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

  private synchronized ChunkBuffer borrowBuffer() {
    return buffers.isEmpty() ? new ChunkBuffer() : buffers.pop();
  }

  private synchronized void returnBuffer(ChunkBuffer buffer) {
    buffers.push(buffer);
  }

  private synchronized void fail(Throwable cause) {
    failure = failure == null ? cause : failure;
    reads.clear();
    undelivered.clear();
  }

  private boolean isCaller() {
    return Thread.currentThread().equals(caller);
  }
}
