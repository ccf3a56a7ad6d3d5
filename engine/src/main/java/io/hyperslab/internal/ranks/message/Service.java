package io.hyperslab.internal.ranks.message;

import java.lang.foreign.MemorySegment;

/** Answers peers' requests with no call by this rank: the target's side of a window. */
@FunctionalInterface
public interface Service {
  /**
   * Serves one request under the rank's lock, on any thread, without waiting. An exception means
   * that the request was malformed, and fails the job.
   *
   * @param peer the sender's rank in the whole job
   * @param body lent until the call returns
   */
  void serve(int peer, int request, long argument, MemorySegment body);
}
