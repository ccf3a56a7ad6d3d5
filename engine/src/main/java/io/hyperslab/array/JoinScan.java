package io.hyperslab.array;

import io.hyperslab.internal.arrays.span.Pool;
import io.hyperslab.internal.ranks.vote.Causes;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one look at each of the files to join has found.
 *
 * @param starts where each file begins on the joined dimension, and then where the last one ends
 * @param decoded the variables whose stored numbers mean different things in different files
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record JoinScan(long[] starts, Set<String> decoded) {
  /** Several headers are read at once, since opening an address is mostly waiting. */
  private static final int THREADS = 8;

  /** Opens, checks and closes every file but the first. It names the earliest that does not fit. */
  static JoinScan of(JoinFit fit, int count, Pool.Opener<Integer, ArrayFile> opener)
      throws IOException {
    long[] starts = new long[count + 1];
    starts[1] = fit.firstLength();
    Set<String> decoded = ConcurrentHashMap.newKeySet();
    var failures = new ConcurrentSkipListMap<Integer, Throwable>();
    var next = new AtomicInteger(1);
    Runnable scan =
        () -> {
          for (int index; failures.isEmpty() && (index = next.getAndIncrement()) < count; ) {
            try (ArrayFile file = opener.open(index)) {
              starts[index + 1] = fit.check(file, decoded);
            } catch (IOException | RuntimeException | Error e) {
              failures.put(index, e);
            }
          }
        };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int i = 0; i < Math.min(THREADS, count - 1); i++) {
        threads.execute(scan);
      }
    }
    Throwable failure = failures.isEmpty() ? null : failures.firstEntry().getValue();
    Causes.rethrow(failure);
    for (int index = 0; index < count; index++) {
      starts[index + 1] = Math.addExact(starts[index], starts[index + 1]);
    }
    return new JoinScan(starts, Set.copyOf(decoded));
  }
}
