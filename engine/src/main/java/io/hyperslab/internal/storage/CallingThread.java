package io.hyperslab.internal.storage;

import java.io.File;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs each task at once, which makes an asynchronous channel a plain uninterruptible one. */
public final class CallingThread extends AbstractExecutorService {
  private CallingThread() {}

  /** Returns the executor for a channel, or on Windows none: there it needs threads of its own. */
  public static @Nullable CallingThread ifAllowed() {
    return File.separatorChar == '\\' ? null : new CallingThread();
  }

  @Override
  public void execute(Runnable task) {
    task.run();
  }

  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return false;
  }
}
