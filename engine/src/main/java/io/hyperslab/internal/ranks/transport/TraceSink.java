package io.hyperslab.internal.ranks.transport;

import org.jspecify.annotations.Nullable;

/**
 * Records one rank's calls, with its own clock. Any thread may call, several at once, and calls
 * nest: a file call holds the collectives that it makes. No method throws.
 */
public interface TraceSink {
  /** The peer of a call that has none, or accepts any. */
  int NO_PEER = -1;

  /**
   * Records that a call has begun, so that a rank killed inside it shows where it stopped.
   *
   * @param call one of a few dozen constant names, such as {@code allReduce}
   * @param peer the other rank or the root, as a rank of the whole job, or {@link #NO_PEER}
   * @param file the file that the call works on, if any
   * @return a token for {@link #end}
   */
  long begin(String call, int peer, @Nullable String file, long bytes);

  /** Records that a call has returned or thrown, on the thread that began it. */
  void end(long token);

  /** Ends the record, with the job's failure if it has one. A second call does nothing. */
  void finish(@Nullable String failure);
}
