package io.hyperslab.internal.ranks.vote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs local work inside a collective call. Each method is collective, costs one small all-reduce
 * when all is well, and is a barrier. The work itself must make no collective call.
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

  /**
   * Runs a step on every rank. A rank whose step failed throws that exception; the others throw one
   * that names the rank, the call and the cause. Ranks that name different calls fail the job.
   */
  public static void all(Communicator ranks, String call, Step step) throws IOException {
    any(
        ranks,
        call,
        () -> {
          step.run();
          return false;
        });
  }

  /** As {@link #all}, and tells whether the task returned true on any rank. */
  public static boolean any(Communicator ranks, String call, Task<Boolean> task)
      throws IOException {
    if (ranks.size() == 1) {
      return task.call();
    }
    boolean mine;
    try {
      mine = task.call();
    } catch (IOException | RuntimeException e) {
      try {
        vote(ranks, call, e, false);
      } catch (IOException jobFailure) {
        e.addSuppressed(jobFailure);
      }
      throw e;
    }
    return vote(ranks, call, null, mine);
  }

  /** As {@link #all}, with each rank's own result. */
  public static <T> T compute(Communicator ranks, String call, Task<T> task) throws IOException {
    var result = new ArrayList<T>(1);
    all(ranks, call, () -> result.add(task.call()));
    return result.getFirst();
  }

  /** As {@link #all}, but only rank 0 runs the step. */
  public static void onRoot(Communicator ranks, String call, Step step) throws IOException {
    all(ranks, call, ranks.rank() == 0 ? step : () -> {});
  }

  /** As {@link #onRoot}, and every rank gets the result. */
  public static byte[] fromRoot(Communicator ranks, String call, Task<byte[]> task)
      throws IOException {
    byte[] result = compute(ranks, call, ranks.rank() == 0 ? task : () -> new byte[0]);
    return ranks.size() == 1 ? result : ranks.broadcast(result, 0);
  }

  /** Returns the union of every rank's flags, which are the lowest four bits. */
  public static int union(Communicator ranks, String call, int flags) throws IOException {
    if (ranks.size() == 1) {
      return flags;
    }
    long[] any = meet(ranks, call, flags & 1, flags & 2, flags & 4, flags & 8);
    return (int) (any[0] | any[1] | any[2] | any[3]);
  }

  /**
   * Requires that every rank describes its arguments by the same lines.
   *
   * @throws IllegalArgumentException on every rank, naming the first difference
   */
  public static void requireSame(Communicator ranks, String call, List<String> lines)
      throws IOException {
    if (ranks.size() == 1) {
      return;
    }
    long hash = 0;
    for (String line : lines) {
      hash = fingerprint(hash, line);
    }
    long[] extremes = meet(ranks, call, hash, ~hash, 0, 0);
    if (extremes[0] != ~extremes[1]) {
      throw new IllegalArgumentException(call + ": " + firstDifference(ranks, lines));
    }
  }

  private static String firstDifference(Communicator ranks, List<String> lines) throws IOException {
    List<String> mine = lines.stream().map(line -> line.replace("\n", "\\n")).toList();
    byte[] shared = ranks.broadcast(String.join("\n", mine).getBytes(UTF_8), 0);
    List<String> roots =
        shared.length == 0 ? List.of() : List.of(new String(shared, UTF_8).split("\n", -1));
    int at = 0;
    while (at < mine.size() && at < roots.size() && mine.get(at).equals(roots.get(at))) {
      at++;
    }
    String difference =
        "rank %s has %s where rank 0 has %s"
            .formatted(ranks.rank(), excerpt(mine, at), excerpt(roots, at));
    long first =
        ranks.allReduce((long) (mine.equals(roots) ? ranks.size() : ranks.rank()), Operator.MIN);
    int teller = (int) (first % ranks.size());
    return new String(ranks.broadcast(difference.getBytes(UTF_8), teller), UTF_8);
  }

  private static String excerpt(List<String> lines, int index) {
    if (index == lines.size()) {
      return "nothing";
    }
    String line = lines.get(index);
    return line.length() <= 300 ? line : line.substring(0, 300) + "...";
  }

  private static boolean vote(
      Communicator ranks, String call, @Nullable Exception failure, boolean yes)
      throws IOException {
    long[] votes =
        meet(ranks, call, failure == null ? -ranks.size() : -ranks.rank(), yes ? 1 : 0, 0, 0);
    long firstFailed = -votes[0];
    if (firstFailed == ranks.size()) {
      return votes[1] != 0;
    }
    byte[] mine = failure == null ? new byte[0] : Causes.describe(failure).getBytes(UTF_8);
    String cause = new String(ranks.broadcast(mine, (int) firstFailed), UTF_8);
    if (failure == null) {
      throw new HyperslabException(call + " failed on rank " + firstFailed + ": " + cause);
    }
    return false;
  }

  /**
   * Returns the greatest of each value, if all ranks name this call. Every kind of agreement sends
   * the same message, so that ranks in different calls can tell each other which.
   */
  private static long[] meet(Communicator ranks, String call, long a, long b, long c, long d)
      throws IOException {
    long kind = fingerprint(0, call);
    long[] extremes = new long[6];
    ranks.allReduce(Slab.of(new long[] {a, b, c, d, kind, ~kind}), Slab.of(extremes), Operator.MAX);
    if (extremes[4] != ~extremes[5]) {
      String reason = "ranks are in different calls: " + firstDifference(ranks, List.of(call));
      ranks.abort(reason);
      throw new JobFailedException(reason);
    }
    return extremes;
  }

  /** FNV-1a over the characters, and the length so that lines cannot run together. */
  private static long fingerprint(long seed, String text) {
    long hash = (seed ^ text.length()) * 0x100000001b3L + 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }
}
