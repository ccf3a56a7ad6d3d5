package io.hyperslab.internal.storage;

import io.hyperslab.internal.ranks.vote.Agreement.Task;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a file's started calls one after another, and keeps each failure until it is reported. */
public final class Lane implements AutoCloseable {
  /** A rank is not taken for deadlocked while a thread of its own lives, so this one soon ends. */
  private static final long LINGER_MILLIS = 200;

  private final Deque<StartedTask> unsettled = new ArrayDeque<>();
  private @Nullable ExecutorService executor;
  private volatile @Nullable Thread thread;
  private volatile @Nullable Future<Long> last;

  /** Queues work; the delivery, if there is one, follows on the thread that awaits it. */
  public synchronized StartedTask start(Task<Long> work, StartedTask.@Nullable Delivery delivery) {
    if (executor == null) {
      executor =
          new ThreadPoolExecutor(
              0, 1, LINGER_MILLIS, TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), this::spawn);
    }
    Future<Long> outcome = executor.submit(work::call);
    last = outcome;
    return track(new StartedTask(outcome, delivery));
  }

  /** The JVM waits for this thread, so that returning from main drops no work. */
  private Thread spawn(Runnable loop) {
    return Thread.ofPlatform()
        .name("hyperslab-file")
        .daemon(false)
        .unstarted(() -> {
          thread = Thread.currentThread();
          loop.run();
        });
  }

  /** Runs work on this thread, and keeps its outcome for the request. */
  public StartedTask runNow(Task<Long> work) {
    FutureTask<Long> task = new FutureTask<>(work::call);
    task.run();
    return track(new StartedTask(task, null));
  }

  private synchronized StartedTask track(StartedTask task) {
    while (!unsettled.isEmpty() && unsettled.getFirst().isSettled()) {
      unsettled.removeFirst();
    }
    unsettled.addLast(task);
    return task;
  }

  /** Tells whether the caller is the queued work itself. */
  public boolean isCurrent() {
    return Thread.currentThread().equals(thread);
  }

  /** Waits until all that was queued has run. */
  public void awaitIdle() {
    Future<Long> outcome = last;
    if (outcome != null) {
      Futures.awaitEnd(outcome);
    }
  }

  /** Returns the tasks that have yet to end, up to the first whose failure is unreported. */
  public synchronized List<StartedTask> unsettled() {
    var tasks = new ArrayList<StartedTask>();
    for (StartedTask task : unsettled) {
      if (!task.isSettled()) {
        tasks.add(task);
        if (task.failure() != null) {
          break;
        }
      }
    }
    return tasks;
  }

  /** Settles every task that has ended, and throws the first failure that nobody has seen. */
  public void report() throws IOException {
    var ended = new ArrayList<StartedTask>();
    synchronized (this) {
      unsettled.removeIf(task -> task.isComplete() && ended.add(task));
    }
    StartedTask failed = null;
    for (StartedTask task : ended) {
      try {
        if (!task.isSettled()) {
          task.await();
        }
      } catch (IOException | RuntimeException e) {
        failed = failed == null ? task : failed;
      }
    }
    if (failed != null) {
      failed.await();
    }
  }

  /** Waits for all that was queued, and then {@link #report}s. */
  public void settle() throws IOException {
    awaitIdle();
    report();
  }

  @Override
  public synchronized void close() {
    if (executor != null) {
      executor.shutdown();
    }
  }
}
