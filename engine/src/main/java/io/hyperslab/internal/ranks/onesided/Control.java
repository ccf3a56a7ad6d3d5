package io.hyperslab.internal.ranks.onesided;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.Endpoint;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * The words that guard one rank's part of a window. Ranks that can map them work on them directly;
 * the owner's {@link WindowService} does so for the others.
 *
 * <pre>
 *    0 long requests      shared ones counted in the high half, exclusive ones in the low half
 *    8 long releases      counted likewise
 *   16 long proxied       the waiters that only the service can wake
 *   64 long updating      1 while some rank is between the load and the store of an update
 * </pre>
 *
 * <p>The lock is a ticket lock, so it is granted in the order of the requests. The two counters
 * overflow alike, and are only compared for equality.
 */
final class Control {
  static final long BYTES = 128;

  private static final VarHandle WORD = JAVA_LONG.varHandle();
  private static final long REQUESTS = 0;
  private static final long RELEASES = 8;
  private static final long PROXIED = 16;
  private static final long UPDATING = 64;
  private static final int SPIN_TURNS = 200;
  private static final int YIELD_TURNS = 2000;
  private static final long PARK_NANOS = 100_000;

  private final MemorySegment words;

  Control(MemorySegment words) {
    this.words = words;
  }

  /** Joins the queue for the lock, and returns the ticket. */
  long request(LockMode mode) {
    return (long) WORD.getAndAdd(words, REQUESTS, weight(mode));
  }

  boolean isGranted(LockMode mode, long ticket) {
    long releases = (long) WORD.getVolatile(words, RELEASES);
    return mode == LockMode.EXCLUSIVE ? releases == ticket : (int) releases == (int) ticket;
  }

  void release(LockMode mode) {
    long _ = (long) WORD.getAndAdd(words, RELEASES, weight(mode));
  }

  /** Set before the service looks at a ticket, and read after a release: so one sees the other. */
  void setProxied(long waiters) {
    WORD.setVolatile(words, PROXIED, waiters);
  }

  boolean hasProxied() {
    return (long) WORD.getVolatile(words, PROXIED) != 0;
  }

  /** Waits without moving traffic, since the holder needs nobody's help to finish. */
  void beginUpdate(Endpoint endpoint) throws JobFailedException {
    for (long turns = 0; !WORD.compareAndSet(words, UPDATING, 0L, 1L); turns++) {
      endpoint.requireAlive("an atomic update");
      if (turns < SPIN_TURNS) {
        Thread.onSpinWait();
      } else if (turns < YIELD_TURNS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(PARK_NANOS);
      }
    }
  }

  void endUpdate() {
    WORD.setVolatile(words, UPDATING, 0L);
  }

  private static long weight(LockMode mode) {
    return mode == LockMode.EXCLUSIVE ? 1 : 1L << Integer.SIZE;
  }
}
