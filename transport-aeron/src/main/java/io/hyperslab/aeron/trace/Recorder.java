package io.hyperslab.aeron.trace;

import io.hyperslab.aeron.chronicle.RecordFile;
import io.hyperslab.internal.ranks.transport.TraceSink;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Appends one rank's calls to its journal. If the disk fills, it says so once and stops. */
public final class Recorder implements TraceSink, AutoCloseable {
  private final Path path;
  private final RecordFile journal;
  private final Map<String, Integer> names = new HashMap<>();
  private long lastNanos = System.nanoTime();
  private long calls;
  private boolean stopped;
  private boolean closed;

  /** Starts this rank's file in the folder. */
  public Recorder(Path folder, int rank, int size) throws IOException {
    TraceFormat.prepare(folder, size);
    path = TraceFormat.fileOf(folder, rank);
    journal = new RecordFile(path);
    journal.begin(); // Reserves the first blocks before the clocks are read.
    lastNanos = System.nanoTime();
    long epochNanos = Duration.between(Instant.EPOCH, Instant.now()).toNanos();
    journal.number(TraceFormat.START).number(0).number(size).number(epochNanos).publish();
  }

  @Override
  public synchronized long begin(String call, int peer, @Nullable String file, long bytes) {
    if (!stopped) {
      boolean interrupted = Thread.interrupted(); // It would close the file under a new mapping.
      try {
        int callName = numberOf(call);
        int fileName = file == null ? 0 : numberOf(file);
        open(TraceFormat.BEGIN)
            .number(Thread.currentThread().threadId())
            .number(callName)
            .number(peer)
            .number(fileName)
            .number(bytes)
            .publish();
      } catch (IOException | RuntimeException e) {
        stop(e);
      } finally {
        restore(interrupted);
      }
    }
    return ++calls;
  }

  @Override
  public synchronized void end(long token) {
    append(TraceFormat.END, calls - token, null);
  }

  /** Records why the job failed. */
  public synchronized void failure(String message) {
    append(TraceFormat.FAILURE, 0, message);
  }

  private void append(int kind, long number, @Nullable String text) {
    if (!stopped) {
      boolean interrupted = Thread.interrupted();
      try {
        (text == null ? open(kind).number(number) : open(kind).text(text)).publish();
      } catch (IOException | RuntimeException e) {
        stop(e);
      } finally {
        restore(interrupted);
      }
    }
  }

  private int numberOf(String name) throws IOException {
    Integer number = names.get(name);
    if (number == null) {
      number = names.size() + 1;
      names.put(name, number);
      open(TraceFormat.NAME).text(name).publish();
    }
    return number;
  }

  private RecordFile open(int kind) throws IOException {
    long now = System.nanoTime();
    long elapsedNanos = now - lastNanos;
    lastNanos = now;
    return journal.begin().number(kind).number(elapsedNanos);
  }

  private static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void stop(Exception cause) {
    stopped = true;
    System.getLogger("io.hyperslab")
        .log(System.Logger.Level.WARNING, "the trace " + path + " ends early: " + cause);
  }

  @Override
  public synchronized void finish(@Nullable String failure) {
    if (failure != null) {
      failure(failure);
    }
    try {
      close();
    } catch (IOException e) {
      stop(e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (!closed) {
      append(TraceFormat.LEFT, 0, null);
      stopped = true;
      closed = true;
      journal.close();
    }
  }
}
