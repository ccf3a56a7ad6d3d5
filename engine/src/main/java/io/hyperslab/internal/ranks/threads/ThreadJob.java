package io.hyperslab.internal.ranks.threads;

import io.hyperslab.internal.ranks.transport.TraceSink;
import io.hyperslab.internal.ranks.transport.Transport;
import io.hyperslab.internal.ranks.transport.TransportProvider;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the ranks of one JVM share: their transports, their rings' memory and their failure. */
public final class ThreadJob implements AutoCloseable {
  private final ThreadTransport[] transports;
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private final List<TraceSink> traces = new ArrayList<>();
  private final boolean maySpin;
  private @Nullable Arena arena;

  /** A job of this many ranks. A pair's ring is made when it is first used. */
  public ThreadJob(int size) {
    maySpin = size > 1 && size <= Runtime.getRuntime().availableProcessors();
    int ringBytes = Math.clamp(Integer.highestOneBit((1 << 20) / size), 4096, 128 * 1024);
    transports = new ThreadTransport[size];
    for (int rank = 0; rank < size; rank++) {
      transports[rank] = new ThreadTransport(this, rank, size, ringBytes);
    }
  }

  /** Traces the ranks, if the environment asks for that. Call it before they start. */
  public void trace() throws IOException {
    for (TransportProvider provider : ServiceLoader.load(TransportProvider.class)) {
      for (int rank = traces.size(); rank < transports.length; rank++) {
        provider.traceThread(rank, transports.length).ifPresent(traces::add);
      }
    }
  }

  /** One rank's end. */
  public Transport transport(int rank) {
    return transports[rank];
  }

  /** Fails the job, unless it has failed already, and wakes every rank. */
  public void fail(String message) {
    if (failure.compareAndSet(null, message)) {
      for (ThreadTransport transport : transports) {
        transport.wake();
      }
    }
  }

  /** Why the job has failed, or null. */
  public @Nullable String failure() {
    return failure.get();
  }

  /** Ends the traces and frees the rings, once every rank has ended. */
  @Override
  public synchronized void close() {
    traces.forEach(trace -> trace.finish(failure()));
    if (arena != null) {
      arena.close();
      arena = null;
    }
  }

  @Nullable TraceSink traceOf(int rank) {
    return traces.isEmpty() ? null : traces.get(rank);
  }

  boolean maySpin() {
    return maySpin;
  }

  ThreadTransport peer(int rank) {
    return transports[rank];
  }

  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: it ends with the job.
  synchronized Ring connect(int sender, int receiver, int ringBytes) {
    if (arena == null) {
      arena = Arena.ofShared();
    }
    Ring ring = new Ring(arena, sender, ringBytes);
    transports[receiver].listenTo(ring);
    return ring;
  }
}
