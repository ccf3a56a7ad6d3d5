package io.hyperslab.aeron.host;

import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.exceptions.AeronEvent;
import io.aeron.exceptions.AeronException;
import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AgentInvoker;

/**
 * A host's embedded media driver. A daemon thread turns it; a rank in the same process may turn it
 * too while it waits, which spares each datagram two switches of thread.
 */
public final class HostDriver implements AutoCloseable {
  /**
   * What every Aeron timeout is set to. They mistake a pause for a death and then unmap buffers
   * that are in use, so deaths are found by {@link Presence} and by the hosts' own heartbeats.
   */
  public static final long NEVER_NANOS = TimeUnit.DAYS.toNanos(100 * 365);

  private static final long LEAST_SLEEP_NANOS = 20_000;
  private static final long MOST_SLEEP_NANOS = 1_000_000;

  /** Between local ranks the driver only opens streams and frees room, which can wait a little. */
  private static final long MOST_LOCAL_SLEEP_NANOS = 4_000_000;

  private static final int DOZE_DIVISOR = 32;

  private final long mostSleepNanos;
  private final MediaDriver driver;
  private final AgentInvoker invoker;
  private final ReentrantLock turning = new ReentrantLock();
  private final Thread thread;
  private volatile boolean helped;
  private volatile boolean closed;

  private HostDriver(MediaDriver.Context context, long mostSleepNanos) throws IOException {
    this.mostSleepNanos = mostSleepNanos;
    try {
      driver = MediaDriver.launch(context);
    } catch (RuntimeException | InternalError e) {
      throw new HyperslabException("cannot start Aeron's media driver: " + e, e);
    }
    invoker = driver.sharedAgentInvoker();
    thread = Thread.ofPlatform().name("hyperslab-driver").daemon().unstarted(this::run);
    thread.start();
  }

  /** Refuses, with the remedy, a JVM in which Aeron cannot load. */
  public static void requireJvmFlag() throws IOException {
    Module agrona = DirectBuffer.class.getModule();
    if (!Object.class.getModule().isExported("jdk.internal.misc", agrona)) {
      throw new HyperslabException(
          "ranks as processes need the JVM option --add-exports java.base/jdk.internal.misc="
              + (agrona.isNamed() ? agrona.getName() : "ALL-UNNAMED"));
    }
  }

  /** Starts a driver for a job on one host; {@code onFailure} hears if it breaks. */
  public static HostDriver local(
      HostDirectory directory, Budget budget, int ranks, Consumer<String> onFailure)
      throws IOException {
    return new HostDriver(
        context(directory, budget, Budget.logs(ranks, 0), onFailure), MOST_LOCAL_SLEEP_NANOS);
  }

  /** Starts a driver for one host of several. */
  public static HostDriver networked(
      HostDirectory directory,
      Budget budget,
      int localRanks,
      int size,
      Network network,
      Token token,
      Consumer<String> onFailure)
      throws IOException {
    int remoteRanks = size - localRanks;
    long images = (long) localRanks * remoteRanks;
    // All senders share one socket buffer, which the system counts with its own overheads.
    int windowBytes = network.socketBytes() / Math.clamp(images, 2, 4);
    return new HostDriver(
        context(directory, budget, Budget.logs(localRanks, remoteRanks), onFailure)
            .mtuLength(Math.min(network.mtuBytes(), budget.termBytes() / 8))
            .socketRcvbufLength(network.socketBytes())
            .socketSndbufLength(network.socketBytes())
            .initialWindowLength(windowBytes)
            // A lost status message stalls a full window until the next one.
            .statusMessageTimeoutNs(Math.clamp(images * 500_000, 10_000_000, 200_000_000))
            .retransmitUnicastLingerNs(2_000_000)
            .nakUnicastRetryDelayRatio(1000)
            .reResolutionCheckIntervalNs(0)
            .receiveChannelEndpointSupplier((channel, dispatcher, status, context) ->
                new TokenSocket(channel, dispatcher, status, context, token, size)),
        MOST_SLEEP_NANOS);
  }

  private static MediaDriver.Context context(
      HostDirectory directory, Budget budget, long logs, Consumer<String> onFailure) {
    return new MediaDriver.Context()
        .aeronDirectoryName(directory.aeron().toString())
        .threadingMode(ThreadingMode.INVOKER)
        .asyncTaskExecutorThreads(0)
        .performStorageChecks(false)
        .counterValuesBufferLength(Budget.counterBytes(logs))
        .ipcTermBufferLength(budget.termBytes())
        .publicationTermBufferLength(budget.termBytes())
        .clientLivenessTimeoutNs(NEVER_NANOS)
        .publicationUnblockTimeoutNs(NEVER_NANOS + 1)
        .publicationConnectionTimeoutNs(NEVER_NANOS)
        .publicationLingerTimeoutNs(NEVER_NANOS)
        .imageLivenessTimeoutNs(NEVER_NANOS)
        .errorHandler(error -> {
          if (!isPassing(error)) {
            onFailure.accept("Aeron's media driver failed: " + error);
          }
        });
  }

  /** Whether the step will be tried again: a refused datagram, or a helper's interrupt. */
  private static boolean isPassing(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof AeronEvent
          || cause instanceof ClosedByInterruptException
          || (cause instanceof AeronException aeron
              && aeron.category() == AeronException.Category.WARN)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Turns the driver once on the caller's thread, unless another is doing so, and returns whether
   * it had work. Its own thread then rests for a while.
   */
  public boolean help() {
    // An interrupted thread cannot map a new log.
    if (Thread.currentThread().isInterrupted()) {
      return false;
    }
    if (!helped) {
      helped = true;
    }
    return turn() > 0;
  }

  /** Ends the rest of the driver's own thread, for a helper that leaves work undone. */
  public void handBack() {
    helped = false;
    LockSupport.unpark(thread);
  }

  private int turn() {
    if (!turning.tryLock()) {
      return 0;
    }
    try {
      return invoker.invoke();
    } finally {
      turning.unlock();
    }
  }

  private void run() {
    long busyNanos = System.nanoTime();
    while (!closed) {
      if (helped) {
        helped = false;
        LockSupport.parkNanos(MOST_SLEEP_NANOS);
      } else if (turn() > 0) {
        busyNanos = System.nanoTime();
      } else {
        // Ranks need the cores, so never spin; sleep longer the longer nothing has happened.
        long idleNanos = System.nanoTime() - busyNanos;
        long alertNanos = Math.clamp(idleNanos / 2, LEAST_SLEEP_NANOS, MOST_SLEEP_NANOS);
        LockSupport.parkNanos(Math.clamp(idleNanos / DOZE_DIVISOR, alertNanos, mostSleepNanos));
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    Threads.join(thread);
    turning.lock();
    try {
      driver.close();
    } finally {
      turning.unlock();
    }
  }
}
