package io.hyperslab.aeron.host;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Things to close, last first and each once, whatever the others throw. Thread-safe. */
public final class Resources implements AutoCloseable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  /** Starts with nothing to close. */
  public Resources() {}

  /** Takes ownership of a resource, and returns it. */
  public synchronized <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  /** Adds a step to the closing. */
  public synchronized void onClose(AutoCloseable step) {
    open.push(step);
  }

  @Override
  public synchronized void close() throws IOException {
    IOException failure = null;
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        if (failure == null) {
          failure = new HyperslabException("cannot release the job's resources: " + e, e);
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
