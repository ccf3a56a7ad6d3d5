package io.hyperslab.cli;

import io.hyperslab.tools.Copier;
import java.io.Console;
import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import org.jspecify.annotations.Nullable;

/** Shows a copy's progress on a terminal, and on Ctrl-C lets it delete its temporary file. */
final class CopyWatch implements Copier.Progress, AutoCloseable {
  private static final long MIB = 1 << 20;
  private static final long CLEAN_UP_SECONDS = 10;

  private final Semaphore ended = new Semaphore(0);
  private volatile boolean interrupted;
  private volatile @Nullable ProgressBar bar;

  CopyWatch() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt));
  }

  @Override
  public void update(long doneBytes, long totalBytes) throws InterruptedIOException {
    if (interrupted) {
      throw new InterruptedIOException("the copy was interrupted");
    }
    ProgressBar shown = bar;
    if (shown != null) {
      shown.stepTo(doneBytes);
    } else if (doneBytes == 0 && totalBytes > 0 && isTerminal()) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("copy")
              .setInitialMax(totalBytes)
              .setUnit(" MiB", MIB)
              .setUpdateIntervalMillis(200)
              .build();
    }
  }

  @SuppressWarnings("SystemConsoleNull") // JDK 25 has no console without a terminal.
  private static boolean isTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  private void interrupt() {
    interrupted = true;
    try {
      if (!ended.tryAcquire(CLEAN_UP_SECONDS, TimeUnit.SECONDS)) {
        System.err.println("hyperslab: the copy did not stop in time and may leave a .part file");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    ProgressBar shown = bar;
    if (shown != null) {
      shown.close();
    }
    ended.release();
  }
}
