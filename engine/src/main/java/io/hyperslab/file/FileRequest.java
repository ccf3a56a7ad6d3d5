package io.hyperslab.file;

import io.hyperslab.internal.storage.Futures;
import java.io.IOException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A read or a write that goes on by itself. It borrows its memory until {@link #await} returns.
 *
 * <p>Any thread may use it, unless the memory is confined: then only the memory's owner may wait.
 */
public final class FileRequest {
  private final Future<Long> count;
  private volatile @Nullable ConfinedCopy staging;
  private volatile boolean awaited;

  FileRequest(Future<Long> count, @Nullable ConfinedCopy staging) {
    this.count = count;
    this.staging = staging;
  }

  /** Returns whether {@link #await} would return or throw without waiting. */
  public boolean isComplete() {
    return count.isDone();
  }

  /**
   * Waits for the end, which an interrupt does not hasten. Later calls have the same outcome.
   *
   * @return the number of elements moved
   */
  public synchronized long await() throws IOException {
    try (ConfinedCopy copy = staging) {
      long moved = Futures.await(count);
      if (copy != null) {
        copy.deliver(moved);
      }
      return moved;
    } finally {
      staging = null;
      awaited = true;
    }
  }

  /** Returns whether nothing is left to do or to report. */
  boolean isSettled() {
    return awaited || (staging == null && count.state() == Future.State.SUCCESS);
  }
}
