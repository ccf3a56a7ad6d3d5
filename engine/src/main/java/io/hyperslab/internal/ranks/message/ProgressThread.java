package io.hyperslab.internal.ranks.message;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Moves a rank's traffic while its own threads compute. It exists only while a window is served or
 * a transfer or a started collective call is unfinished. Its state is guarded by the rank's lock.
 */
final class ProgressThread {
  private static final long MIN_SLEEP_NANOS = 20_000;
  private static final long MAX_SLEEP_NANOS = 1_000_000;
  private static final int LINGER_TURNS = 200;

  private final Endpoint endpoint;
  private volatile @Nullable Thread running;

  ProgressThread(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  void ensureRunning() {
    if (running == null) {
      Thread thread =
          Thread.ofPlatform()
              .name("hyperslab-progress-" + endpoint.rank())
              .daemon()
              .inheritInheritableThreadLocals(false)
              .unstarted(this::run);
      running = thread;
      thread.start();
    }
  }

  /** Returns when the thread has ended, which it can since it never waits for the lock. */
  void stop() {
    Thread thread = running;
    running = null;
    boolean interrupted = false;
    while (thread != null && thread.isAlive()) {
      LockSupport.unpark(thread);
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    ReentrantLock lock = endpoint.lock();
    long sleepNanos = MIN_SLEEP_NANOS;
    int needlessTurns = 0;
    while (Thread.currentThread().equals(running)) {
      int moved = 0;
      // Taking the lock from a thread that only yields would put that thread to sleep.
      if (!endpoint.isPolled() && !lock.hasQueuedThreads() && lock.tryLock()) {
        try {
          needlessTurns = endpoint.needsProgress() ? 0 : needlessTurns + 1;
          if (needlessTurns > LINGER_TURNS) {
            running = null;
          } else if (needlessTurns == 0) {
            moved = endpoint.progress();
          }
        } catch (RuntimeException | Error e) {
          endpoint.fail("the progress thread of rank %d threw %s".formatted(endpoint.rank(), e));
        } finally {
          lock.unlock();
        }
      }
      if (moved > 0) {
        sleepNanos = MIN_SLEEP_NANOS;
      } else {
        LockSupport.parkNanos(sleepNanos);
        sleepNanos = Math.min(sleepNanos + sleepNanos / 2, MAX_SLEEP_NANOS);
      }
    }
  }
}
