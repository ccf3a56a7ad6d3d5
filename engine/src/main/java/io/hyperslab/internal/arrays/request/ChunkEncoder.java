package io.hyperslab.internal.arrays.request;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.chunk.ChunkBuffer;
import io.hyperslab.internal.arrays.format.ChunkSink;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * Filters chunks, oldest first, on helpers from the common pool. A thread that waits for a chunk
 * filters too, so a busy pool costs only speed. Helpers touch nothing but the chunks' own arrays,
 * and leave when there are none. Any thread may call.
 */
final class ChunkEncoder implements Runnable {
  /** From here on, filtering outweighs the cost of waking a helper. */
  private static final long SHARED_BYTES = 64 << 10;

  /** A chunk that belongs to the encoder until {@link #finish} has returned. */
  static final class Task {
    final ChunkJob.Id id;
    final ChunkSink sink;
    final ChunkBuffer chunk;
    final int skippedFilters;
    final int plainBytes;
    private final Agreement.Step encoding;
    private @Nullable Throwable failure;
    private volatile boolean isOver;

    private Task(ChunkJob.Id id, ChunkSink sink, ChunkBuffer chunk) throws IOException {
      this.id = id;
      this.sink = sink;
      this.chunk = chunk;
      skippedFilters = sink.skippedFilters(id.position().lengths());
      plainBytes = chunk.sizeBytes();
      encoding = sink.encoding(chunk, skippedFilters);
    }
  }

  private final int mostHelpers;

  // All of these are guarded by this.
  private final Deque<Task> waiting = new ArrayDeque<>();
  private long waitingBytes;
  private int helpers;

  /** Uses up to so many threads, the caller's included. */
  ChunkEncoder(int threads) {
    mostHelpers = threads - 1;
  }

  /** Takes a chunk to filter. */
  Task submit(ChunkJob.Id id, ChunkSink sink, ChunkBuffer chunk) throws IOException {
    return submit(new Task(id, sink, chunk));
  }

  private synchronized Task submit(Task task) {
    waiting.add(task);
    waitingBytes += task.plainBytes;
    if (helpers < mostHelpers && waitingBytes >= SHARED_BYTES) {
      ForkJoinPool.commonPool().execute(this);
      helpers++;
    }
    return task;
  }

  /** Returns once a chunk is filtered. If that failed, it throws each time: the values are gone. */
  void finish(Task task) throws IOException {
    for (Task next = nextBefore(task); next != null; next = nextBefore(task)) {
      encode(next);
    }
    Throwable failure = task.failure;
    if (failure != null) {
      throw new HyperslabException(
          "a chunk of '%s' could not be filtered: %s"
              .formatted(
                  task.id.variable().path(),
                  failure instanceof Exception e ? Causes.describe(e) : failure),
          failure);
    }
  }

  /** Drops the chunks that nobody has begun. */
  synchronized void cancel() {
    waiting.clear();
    waitingBytes = 0;
  }

  /** Returns other work to do, or null once a task is over. */
  private synchronized @Nullable Task nextBefore(Task awaited) {
    boolean interrupted = false;
    while (!awaited.isOver && waiting.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return awaited.isOver ? null : take();
  }

  /** A helper's life. */
  @Override
  public void run() {
    for (Task next = nextOrLeave(); next != null; next = nextOrLeave()) {
      encode(next);
    }
  }

  private synchronized @Nullable Task nextOrLeave() {
    if (waiting.isEmpty()) {
      helpers--;
      return null;
    }
    return take();
  }

  private Task take() {
    Task task = waiting.remove();
    waitingBytes -= task.plainBytes;
    return task;
  }

  private void encode(Task task) {
    try {
      task.encoding.run();
    } catch (IOException | RuntimeException | Error e) {
      task.failure = e;
    }
    synchronized (this) {
      task.isOver = true;
      notifyAll();
    }
  }
}
