package io.hyperslab.comm;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.memory.LoanedMemory;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.MessageLimits;
import io.hyperslab.internal.ranks.threads.ThreadJob;
import io.hyperslab.internal.ranks.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a program on ranks that are threads of this JVM. Immutable, and needs no JVM flag. */
public final class Ranks {
  private static final int MAX_RANKS = 4096;

  private final int size;
  private final MessageLimits tuning;
  private final UnaryOperator<Transport> wrapper;

  /** What each rank does. */
  @FunctionalInterface
  public interface Program {
    /** Runs one rank, on a thread of its own. */
    void run(Communicator world) throws Exception;
  }

  Ranks(int size, MessageLimits tuning, UnaryOperator<Transport> wrapper) {
    this.size = size;
    this.tuning = tuning;
    this.wrapper = wrapper;
  }

  /** Returns from 1 to 4,096 ranks. */
  public static Ranks threads(int size) {
    if (size < 1 || size > MAX_RANKS) {
      throw new IllegalArgumentException(
          "the number of ranks must be from 1 to %d, not %d".formatted(MAX_RANKS, size));
    }
    return new Ranks(size, MessageLimits.fromProperties(), UnaryOperator.identity());
  }

  /** Returns these ranks with a limit on each wait, past which the job fails; zero for none. */
  public Ranks withTimeLimit(Duration limit) {
    if (limit.isNegative()) {
      throw new IllegalArgumentException("a time limit cannot be negative: " + limit);
    }
    return new Ranks(size, tuning.withTimeLimit(limit), wrapper);
  }

  /**
   * Runs the program once on each rank, and returns when all have ended. Interrupting the calling
   * thread fails the job and interrupts the ranks.
   *
   * @throws JobFailedException if the job failed; its cause is what the rank at fault threw, if any
   */
  public void run(Program program) throws IOException {
    Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    try (ThreadJob job = new ThreadJob(size)) {
      job.trace();
      LoanedMemory.Loans loans = new LoanedMemory.Loans();
      List<Thread> threads = new ArrayList<>();
      try {
        for (int rank = 0; rank < size; rank++) {
          Endpoint endpoint =
              new Endpoint(wrapper.apply(job.transport(rank)), new LoanedMemory(loans), tuning);
          threads.add(
              Thread.ofPlatform()
                  .name("hyperslab-rank-" + rank)
                  .start(() -> runRank(endpoint, program, failures)));
        }
      } finally {
        if (threads.size() < size) {
          job.fail("the thread of rank %d could not be started".formatted(threads.size()));
        }
        awaitAll(job, threads);
      }
      report(job.failure(), failures);
    }
  }

  private record Failure(int rank, Throwable thrown) {
    String describe() {
      return thrown instanceof HyperslabException
          ? "rank %d failed: %s".formatted(rank, thrown.getMessage())
          : "rank %d threw %s".formatted(rank, thrown);
    }
  }

  private static void runRank(Endpoint endpoint, Program program, Queue<Failure> failures) {
    try (Job job = new Job(endpoint)) {
      try {
        job.run(program);
      } catch (Exception | Error e) {
        note(endpoint, e, failures);
      }
    } catch (IOException | RuntimeException | Error e) {
      note(endpoint, e, failures);
    }
  }

  private static void note(Endpoint endpoint, Throwable thrown, Queue<Failure> failures) {
    Failure failure = new Failure(endpoint.rank(), thrown);
    failures.add(failure);
    endpoint.fail(failure.describe());
  }

  private static void awaitAll(ThreadJob job, List<Thread> threads) {
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
          job.fail("the thread that runs the ranks was interrupted");
          threads.forEach(Thread::interrupt);
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Prefers a rank's own exception to the failures that it caused in the others. */
  private static void report(@Nullable String reason, Queue<Failure> failures)
      throws JobFailedException {
    for (Failure failure : failures) {
      if (!(failure.thrown instanceof JobFailedException)) {
        throw new JobFailedException(failure.describe(), failure.thrown);
      }
    }
    Failure first = failures.peek();
    if (first != null) {
      throw new JobFailedException(reason != null ? reason : first.describe(), first.thrown);
    }
    if (reason != null) {
      throw new JobFailedException(reason);
    }
  }
}
