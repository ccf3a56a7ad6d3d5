package io.hyperslab.internal.copy;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.vote.Agreement;
import java.io.IOException;

/** Counts the bytes of values that all ranks have copied, and tells a listener. */
public final class CopyMeter {
  /** Hears the count on every rank. Throwing on any gives the copy up. */
  public interface Listener {
    /** Receives the count. */
    void update(long doneBytes, long totalBytes) throws IOException;
  }

  private final Communicator ranks;
  private final Listener listener;
  private final long totalBytes;
  private long doneBytes;

  CopyMeter(Communicator ranks, Listener listener, long totalBytes) {
    this.ranks = ranks;
    this.listener = listener;
    this.totalBytes = totalBytes;
  }

  long doneBytes() {
    return doneBytes;
  }

  /** Collective. */
  void add(long sizeBytes) throws IOException {
    Agreement.all(ranks, "copy", () -> note(doneBytes + sizeBytes));
  }

  /** As {@link #add}, with the new count, inside a step that the ranks will vote on. */
  void note(long countBytes) throws IOException {
    doneBytes = countBytes;
    listener.update(doneBytes, totalBytes);
  }
}
