package io.hyperslab.array;

import io.hyperslab.internal.storage.StartedTask;
import java.io.IOException;

/**
 * A batch or a commit that goes on in the background. Any thread may use it.
 *
 * <p>A program need not wait for it. If it fails and some rank has not seen that here, the file's
 * next read, write, definition, commit or close throws the failure.
 */
public final class ArrayFileRequest {
  private final StartedTask task;

  ArrayFileRequest(StartedTask task) {
    this.task = task;
  }

  /** Returns whether {@link #await} would return or throw without waiting. Not collective. */
  public boolean isComplete() {
    return task.isComplete();
  }

  /**
   * Waits for the end, which an interrupt does not hasten. Later calls have the same outcome. Not
   * collective.
   */
  public void await() throws IOException {
    task.await();
  }
}
