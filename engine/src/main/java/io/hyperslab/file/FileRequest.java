package io.hyperslab.file;

import io.hyperslab.internal.storage.StartedTask;
import java.io.IOException;

/**
 * A read or a write that goes on by itself. It borrows its memory until {@link #await} returns.
 *
 * <p>Any thread may use it, unless the memory is confined: then only the memory's owner may wait.
 */
public final class FileRequest {
  private final StartedTask task;

  FileRequest(StartedTask task) {
    this.task = task;
  }

  /** Returns whether {@link #await} would return or throw without waiting. Not collective. */
  public boolean isComplete() {
    return task.isComplete();
  }

  /**
   * Waits for the end, which an interrupt does not hasten. Later calls have the same outcome. Not
   * collective.
   *
   * @return the number of elements moved
   */
  public long await() throws IOException {
    return task.await();
  }
}
