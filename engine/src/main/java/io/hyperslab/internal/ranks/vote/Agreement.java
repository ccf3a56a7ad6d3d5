package io.hyperslab.internal.ranks.vote;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import java.io.IOException;
import java.util.List;

/**
 * Runs local work inside a collective call, and then takes one {@link Vote} on it. Each method is
 * collective. The work itself must make no collective call.
 */
public final class Agreement {
  private Agreement() {}

  /** Local work. */
  @FunctionalInterface
  public interface Step {
    /** Does the work. */
    void run() throws IOException;
  }

  /** Local work with a result. */
  @FunctionalInterface
  public interface Task<T> {
    /** Does the work. */
    T call() throws IOException;
  }

  /** Runs a step on every rank, and fails on all if it fails on any. */
  public static void all(Communicator ranks, String call, Step step) throws IOException {
    Vote vote = new Vote(ranks).begin(call);
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    vote.cast();
  }

  /** As {@link #all}, with each rank's own result. */
  public static <T> T compute(Communicator ranks, String call, Task<T> task) throws IOException {
    Vote vote = new Vote(ranks).begin(call);
    T result = null;
    try {
      result = task.call();
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    vote.cast();
    return requireNonNull(result);
  }

  /** As {@link #all}, but only rank 0 runs the step. */
  public static void onRoot(Communicator ranks, String call, Step step) throws IOException {
    if (ranks.rank() == 0) {
      all(ranks, call, step);
    } else {
      new Vote(ranks).begin(call).cast();
    }
  }

  /** As {@link #onRoot}, and every rank gets the result. */
  public static byte[] fromRoot(Communicator ranks, String call, Task<byte[]> task)
      throws IOException {
    Vote vote = new Vote(ranks).begin(call);
    try {
      if (ranks.rank() == 0) {
        vote.announce(task.call());
      }
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    return vote.cast().news();
  }

  /**
   * Requires that every rank describes its arguments by the same lines.
   *
   * @throws IllegalArgumentException on every rank, naming the first difference
   */
  public static void requireSame(Communicator ranks, String call, List<String> lines)
      throws IOException {
    Vote vote = new Vote(ranks).begin(call).compare(Vote.hash(lines));
    if (!vote.agrees()) {
      throw vote.dissent(lines);
    }
  }
}
