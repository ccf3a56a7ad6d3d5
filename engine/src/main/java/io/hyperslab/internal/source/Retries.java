package io.hyperslab.internal.source;

import io.hyperslab.HyperslabException;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Which failures of a request may pass, and the waiting for that. */
public final class Retries {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  /** A failure after which the same request may succeed. Its message does not name the object. */
  public static final class Passing extends IOException {
    private static final long serialVersionUID = 1L;

    /** Says what went wrong. */
    public Passing(String problem) {
      super(problem);
    }
  }

  /** One try. */
  public interface Attempt<T> {
    /** Returns the result. */
    T call() throws IOException;
  }

  private Retries() {}

  /**
   * Repeats an attempt after passing failures, with pauses that grow and differ between threads.
   */
  public static <T> T persist(String name, RemoteOptions options, Attempt<T> attempt)
      throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return attempt.call();
      } catch (Passing e) {
        if (tries > options.retries()) {
          throw new HyperslabException(
              name + ": " + e.getMessage() + (tries > 1 ? " (tried " + tries + " times)" : ""), e);
        }
      }
      long most = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(tries, 10));
      try {
        Thread.sleep(ThreadLocalRandom.current().nextLong(most / 2, most));
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException(name + ": interrupted");
      }
    }
  }

  /** Returns the failure that an HTTP status stands for; {@code detail} follows the number. */
  public static IOException refusal(String name, int status, String detail) {
    String answer = "the server answers with status " + status + detail;
    return switch (status) {
      case 404, 410 -> new NoSuchFileException(name, null, "no such file: " + answer);
      case 401, 403 -> new AccessDeniedException(name, null, "access is denied: " + answer);
      case 408, 429, 500, 502, 503, 504 -> new Passing(answer);
      default -> new HyperslabException(name + ": " + answer);
    };
  }

  /** Returns the failure of an answer that makes no progress. */
  public static Passing late(Duration timeout) {
    return new Passing("the server passed the time limit of " + timeout.toMillis() + " ms");
  }
}
