package io.hyperslab.internal.arrays.format;

import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.internal.ranks.vote.Agreement.Task;
import io.hyperslab.internal.storage.ByteStore;
import io.hyperslab.internal.storage.FileBytes;
import java.io.IOException;
import java.util.List;

/**
 * The work that a format plans for a collective call. A format never talks to other ranks: it lists
 * stages, the same on every rank, and the engine runs them in order once the ranks have voted on
 * the plan. A stage that fails on one rank ends the call on all. Stages that are added by a running
 * stage come next.
 */
public interface Stages {
  /** Takes what a stage has made known to all ranks. */
  @FunctionalInterface
  interface Receiver<T> {
    /** Must have the same outcome on every rank. */
    void accept(T news) throws IOException;
  }

  /** Fills the replacement of a file. */
  @FunctionalInterface
  interface Rewriter {
    /** Writes this rank's share of the empty {@code target}. */
    void write(FileBytes source, ByteStore target) throws IOException;
  }

  /** Adds a step that has the same outcome on every rank, and so needs no vote. */
  void then(Step step);

  /** Adds each rank's own share of some work. What it writes, all ranks see afterwards. */
  void onEachRank(Step step);

  /**
   * As {@link #onEachRank}, for filling space that the file already shows. If it fails and nothing
   * is to be undone, it and the stages after it run again before the file is next used.
   */
  void fill(Step step);

  /** Adds work for rank 0, while no other rank writes. */
  void onRoot(Step step);

  /** As {@link #onRoot}, and every rank hears the result. Up to 80 bytes travel in the vote. */
  void fromRoot(Task<byte[]> task, Receiver<byte[]> receiver);

  /** Adds work for each rank, and every rank hears all results, in rank order. */
  void gather(Task<byte[]> task, Receiver<List<byte[]>> receiver);

  /** Cuts or extends the file to exactly this length. */
  void truncate(long sizeBytes);

  /**
   * Moves on to a temporary file of this length, which the next commit forces to disk and gives the
   * file's name. Until then the old file stays as it is, and closing goes back to it.
   */
  void rewrite(long sizeBytes, Rewriter rewriter);

  /** Names what to undo if the running stage, or a later one, fails. */
  void onFailure(Runnable undo);

  /** Withdraws all that {@link #onFailure} has named: from here on the change stays. */
  void keep();
}
