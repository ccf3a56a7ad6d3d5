package io.hyperslab.internal.ranks.transport;

import java.io.IOException;
import java.util.Optional;

/** Joins a process to the job that started it. Found with {@link java.util.ServiceLoader}. */
public interface TransportProvider {
  /**
   * Joins the job that this process's environment describes, and returns once every rank's host is
   * known. The engine holds at most one transport at a time.
   *
   * @return empty, having loaded and started nothing, if the environment describes no job
   */
  Optional<Transport> join() throws IOException;

  /**
   * Starts the trace of a rank that is a thread of this process, if the environment asks for one.
   */
  Optional<TraceSink> traceThread(int rank, int size) throws IOException;
}
