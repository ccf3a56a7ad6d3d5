package io.hyperslab.internal.storage;

import io.hyperslab.internal.ranks.vote.Causes;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Waits for I/O that still uses a buffer, and so cannot be abandoned. */
public final class Futures {
  private Futures() {}

  /** Waits for the end, whatever the outcome. An interrupt stays pending. */
  static void awaitEnd(Future<?> future) {
    boolean interrupted = false;
    while (!future.isDone()) {
      try {
        future.get();
      } catch (InterruptedException _) {
        interrupted = true;
      } catch (ExecutionException _) {
        break; // The future keeps the failure for whoever asks.
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns the result or throws the task's own exception. An interrupt stays pending. */
  public static <T extends @Nullable Object> T await(Future<T> future) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return future.get();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (ExecutionException e) {
      Causes.rethrow(e.getCause());
      throw new IOException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
