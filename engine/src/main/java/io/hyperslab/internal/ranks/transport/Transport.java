package io.hyperslab.internal.ranks.transport;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a job: reliable frames, in order for each pair of ranks.
 *
 * <p><b>Threads.</b> The engine calls {@link #claim}, {@link #claimedMemory}, {@link #commit},
 * {@link #poll} and {@link #close} under one lock: from any thread, but never from two at once.
 * Every other method must be thread-safe. A calling thread may have its interrupt flag set, which
 * must neither be cleared nor harm the transport.
 *
 * <p><b>Progress.</b> Claiming, committing and polling never block and, once a pair is connected,
 * never allocate. The engine does all waiting, and polls from a thread of its own while a window
 * must be served during the rank's computation. At other times a rank may make no call for hours:
 * committed frames must still be delivered, the rank must still count as alive, and {@link
 * #failure} must still change.
 */
public interface Transport extends AutoCloseable {
  /** What {@link #claim} returns when the frame cannot be sent yet. */
  long NO_ROOM = -1;

  /** The least that {@link #maxFrameBytes} may return. */
  int MIN_FRAME_BYTES = 128;

  /** This rank, from 0. */
  int rank();

  /** The number of ranks in the job. */
  int size();

  /** The host of a rank: a number from 0 that every rank agrees on. */
  int hostOf(int rank);

  /** The longest frame that may be claimed for a rank. It never changes. */
  int maxFrameBytes(int rank);

  /**
   * Reserves the next frame to another rank, to be filled in place. A successful claim is followed
   * at once by {@link #commit}, with no claim or poll between them.
   *
   * @param rank the receiver, never this rank
   * @param lengthBytes from 8 to {@link #maxFrameBytes}, not always a multiple of 8
   * @return the frame's offset in {@link #claimedMemory}, best aligned to 8 bytes; or {@link
   *     #NO_ROOM} under back pressure, while the pair is connecting, or once the job has failed.
   *     The engine then polls and tries again, perhaps with another length.
   */
  long claim(int rank, int lengthBytes);

  /** The memory that holds the frame just claimed, accessible to every thread. */
  MemorySegment claimedMemory();

  /** Sends the frame just claimed. */
  void commit();

  /**
   * Hands over frames that have arrived from any rank, starving none, and returns their number. It
   * should stop after a few frames from each rank, and cost only nanoseconds when there are none.
   */
  int poll(FrameHandler handler);

  /**
   * Whether a waiting rank may spin for some microseconds before it yields: false when the machine
   * has fewer cores than ranks, or when delivery needs a core for a thread of the transport.
   */
  boolean maySpin();

  /** Whether {@link #park} returns when a frame arrives or the job fails. */
  default boolean wakesSleepers() {
    return false;
  }

  /** Sleeps for at most this long. */
  default void park(long nanos) {
    LockSupport.parkNanos(nanos);
  }

  /** Where this rank may create memory for the others on its host to map, if anywhere. */
  Optional<SharedSpace> sharedSpace();

  /**
   * The process id of a rank on this host, for single-copy transfers; 0 if the rank is elsewhere or
   * its id is unknown. The engine proves an id by reading a random word before it trusts it.
   */
  long processId(int rank);

  /**
   * Fails the job. The first message wins: from now on it is this rank's {@link #failure}, and
   * within a second or so every other rank's, even if frames are backed up or this process exits
   * right after {@link #close}. Never throws.
   *
   * @param message one sentence that names the rank and the cause
   */
  void fail(String message);

  /**
   * Why the job has failed, or null. Read in every call and every turn of a wait, so no dearer than
   * a volatile read. The transport itself fails the job, naming the rank, when a rank dies, exits
   * without closing or cannot be reached, and when the transport breaks.
   */
  @Nullable String failure();

  /** Where this rank's calls are recorded, if the job is traced. */
  Optional<TraceSink> trace();

  /**
   * Leaves the job and releases every thread, mapping and file. Unless the job has failed, the
   * engine has just passed a last barrier, and this waits until every committed frame has reached
   * its rank; frames that arrive meanwhile are dropped. After a failure it waits for nobody.
   */
  @Override
  void close() throws IOException;
}
