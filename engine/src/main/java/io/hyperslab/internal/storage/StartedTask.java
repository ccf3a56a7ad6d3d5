package io.hyperslab.internal.storage;

import java.io.IOException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Work in a {@link Lane}, and whether its outcome has reached the program. Any thread may call. */
public final class StartedTask {
  /** What only the waiting thread can do, once the work has ended. */
  public interface Delivery extends AutoCloseable {
    /** Takes the work's result. */
    void deliver(long result);

    @Override
    void close();
  }

  private final Future<Long> outcome;
  private volatile @Nullable Delivery delivery;
  private volatile boolean awaited;

  StartedTask(Future<Long> outcome, @Nullable Delivery delivery) {
    this.outcome = outcome;
    this.delivery = delivery;
  }

  /** Tells whether the work has ended. */
  public boolean isComplete() {
    return outcome.isDone();
  }

  /** Waits for the end, and reports the outcome. An interrupt stays pending. */
  public synchronized long await() throws IOException {
    try (Delivery last = delivery) {
      long result = Futures.await(outcome);
      if (last != null) {
        last.deliver(result);
      }
      return result;
    } finally {
      delivery = null;
      awaited = true;
    }
  }

  /** Waits for the end, and leaves the outcome unreported. */
  public void awaitEnd() {
    Futures.awaitEnd(outcome);
  }

  /** Returns why the work failed, if it has. Looking does not count as reporting. */
  public @Nullable Throwable failure() {
    return outcome.state() == Future.State.FAILED ? outcome.exceptionNow() : null;
  }

  /** Tells whether nothing is left to do or to report. */
  boolean isSettled() {
    return awaited || (delivery == null && outcome.state() == Future.State.SUCCESS);
  }
}
