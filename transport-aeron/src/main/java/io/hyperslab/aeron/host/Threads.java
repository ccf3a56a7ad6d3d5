package io.hyperslab.aeron.host;

import java.util.concurrent.locks.LockSupport;

/** Waiting through interrupts without losing them, and other chores of threads. */
public final class Threads {
  private Threads() {}

  /** Waits for a thread that has been told to stop. */
  public static void join(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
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

  /** Sleeps for about this long, even if the thread's interrupt flag is set. */
  public static void pause(long nanos) {
    boolean interrupted = Thread.interrupted();
    LockSupport.parkNanos(nanos);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether the JVM is running its shutdown hooks. */
  public static boolean isJvmExiting() {
    try {
      return Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException e) {
      return true;
    }
  }

  /** Whether a signal began the JVM's exit, which then runs on a thread named after it. */
  public static boolean isJvmExitingOnSignal() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().matches("SIG[A-Z]+ handler"));
  }

  /** Withdraws a shutdown hook, and returns false if it was not set or is running already. */
  public static boolean removeShutdownHook(Thread hook) {
    try {
      return Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      return false;
    }
  }
}
