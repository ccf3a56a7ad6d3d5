package io.hyperslab.file;

import io.hyperslab.internal.ranks.vote.Agreement.Task;
import io.hyperslab.internal.storage.Futures;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Runs non-blocking calls one after another, on a thread that starts with the first of them. */
final class Lane implements AutoCloseable {
  private final Deque<FileRequest> unsettled = new ArrayDeque<>();
  private @Nullable ExecutorService thread;

  /** Queues a transfer, which works on the staged copy if there is one. */
  synchronized FileRequest start(Task<Long> transfer, @Nullable ConfinedCopy staging) {
    if (thread == null) {
      thread =
          Executors.newSingleThreadExecutor(
              Thread.ofPlatform().name("hyperslab-file").daemon().factory());
    }
    return track(new FileRequest(thread.submit(transfer::call), staging));
  }

  /** Runs a transfer on this thread, and keeps its outcome for the request. */
  FileRequest runNow(Task<Long> transfer) {
    FutureTask<Long> task = new FutureTask<>(transfer::call);
    task.run();
    return track(new FileRequest(task, null));
  }

  private synchronized FileRequest track(FileRequest request) {
    while (!unsettled.isEmpty() && unsettled.getFirst().isSettled()) {
      unsettled.removeFirst();
    }
    unsettled.addLast(request);
    return request;
  }

  /** Waits until all that was queued has run. */
  void awaitIdle() throws IOException {
    Future<Boolean> marker;
    synchronized (this) {
      if (thread == null || unsettled.isEmpty()) {
        return;
      }
      marker = thread.submit(() -> true);
    }
    Futures.await(marker);
  }

  /** Awaits every request, and throws the first failure that nobody has seen. */
  void settle() throws IOException {
    awaitIdle();
    List<FileRequest> requests;
    synchronized (this) {
      requests = List.copyOf(unsettled);
      unsettled.clear();
    }
    FileRequest failed = null;
    for (FileRequest request : requests) {
      try {
        if (!request.isSettled()) {
          request.await();
        }
      } catch (IOException | RuntimeException e) {
        failed = failed == null ? request : failed;
      }
    }
    if (failed != null) {
      failed.await();
    }
  }

  @Override
  public synchronized void close() {
    if (thread != null) {
      thread.shutdown();
    }
  }
}
