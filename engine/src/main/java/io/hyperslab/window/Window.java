package io.hyperslab.window;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.onesided.LockMode;
import io.hyperslab.internal.ranks.onesided.OpenWindow;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Memory that each rank of a communicator exposes to the others, who use it within an {@link Epoch}
 * and need no call by its owner.
 *
 * <p>Any thread may call, but only one at a time may make a collective call. Locks belong to the
 * rank, not the thread; a rank holds at most one on each target. They are granted in the order of
 * the requests, so a shared lock waits for an exclusive one that was asked for earlier.
 */
public final class Window implements AutoCloseable {
  private final OpenWindow window;

  private Window(OpenWindow window) {
    this.window = window;
  }

  /**
   * Opens a window that brings its own zeroed memory, shared with the ranks of this host if there
   * is room, and frees it on {@link #close}. Collective; sizes may differ, and may be 0.
   */
  public static Window allocate(Communicator ranks, long sizeBytes) throws IOException {
    if (sizeBytes < 0) {
      throw new IllegalArgumentException("a window cannot hold " + sizeBytes + " bytes");
    }
    return new Window(OpenWindow.open(RankGroup.of(ranks), null, sizeBytes));
  }

  /**
   * Opens a window over the caller's memory, on or off the heap, which must stay alive until {@link
   * #close} returns. Memory from {@link Communicator#allocate} is the fastest. Collective; sizes
   * may differ, and may be 0.
   *
   * @throws IllegalArgumentException if the memory is confined, read-only or freed
   */
  public static Window create(Communicator ranks, MemorySegment memory) throws IOException {
    if (!memory.scope().isAlive() || memory.isReadOnly()) {
      throw new IllegalArgumentException(
          "a window cannot expose memory that is " + (memory.isReadOnly() ? "read-only" : "freed"));
    }
    if (Confinement.isConfined(Slab.of(memory))) {
      throw new IllegalArgumentException(
          "a window cannot expose confined memory, since other threads serve it;"
              + " use Communicator.allocate or Arena.ofShared");
    }
    return new Window(OpenWindow.open(RankGroup.of(ranks), memory, memory.byteSize()));
  }

  /**
   * Returns what this rank exposes. Use it under a lock on this rank, or when no other rank has an
   * epoch that touches the same bytes. Local.
   */
  public MemorySegment memory() {
    return window.memory();
  }

  /**
   * Returns what a rank exposes, for plain loads and stores, if the route to it {@link #isDirect}.
   * Use it within an epoch on that rank: {@link Epoch#flush} and the epoch's end publish the
   * stores. It is valid until this window is closed. Local.
   */
  public Optional<MemorySegment> memoryOf(int rank) {
    return window.memoryOf(rank);
  }

  /** Returns the size of what a rank exposes. Local. */
  public long sizeBytes(int rank) {
    return window.sizeBytes(rank);
  }

  /**
   * Returns whether this rank copies straight to and from that rank's memory, with no message.
   * Local.
   */
  public boolean isDirect(int rank) {
    return window.isDirect(rank);
  }

  /**
   * Waits until no other rank holds a lock on that rank, which may be this one, and takes it. The
   * epoch on {@link Communicator#NO_RANK} does nothing. Not collective.
   */
  public Epoch lockExclusive(int rank) throws IOException {
    return new Epoch(window.lock(rank, LockMode.EXCLUSIVE), rank);
  }

  /**
   * As {@link #lockExclusive}, but other shared locks may be held at the same time. Not collective.
   */
  public Epoch lockShared(int rank) throws IOException {
    return new Epoch(window.lock(rank, LockMode.SHARED), rank);
  }

  /** Takes a shared lock on every rank; choose targets with {@link Epoch#at}. Not collective. */
  public Epoch lockAll() throws IOException {
    return new Epoch(window.lockAll(), Epoch.EVERY_RANK);
  }

  /**
   * Begins an epoch of all ranks on all ranks; choose targets with {@link Epoch#at}. Collective, as
   * is closing the epoch. Its operations see what each rank stored before this call, and each rank
   * sees their effects once it has closed the epoch.
   */
  public Epoch fence() throws IOException {
    return new Epoch(window.fence(), Epoch.EVERY_RANK);
  }

  /**
   * Opens this rank's memory to the given ranks, each of which must {@link #start} one epoch on it.
   * Their operations see what this rank stored before, and it sees their effects once it has closed
   * the result. It does not wait. A rank has one post open at a time. Not collective.
   *
   * @param origins in any order; repeats and {@link Communicator#NO_RANK} are ignored
   */
  public Post post(int... origins) throws IOException {
    return new Post(window.post(origins));
  }

  /**
   * Waits until each of the given ranks has made a {@link #post} to this one, and begins an epoch
   * on them; choose targets with {@link Epoch#at}. So ranks that are each other's targets post
   * first. Not collective.
   *
   * @param targets in any order; repeats and {@link Communicator#NO_RANK} are ignored
   */
  public Epoch start(int... targets) throws IOException {
    return new Epoch(window.start(targets), Epoch.EVERY_RANK);
  }

  /**
   * Waits until every rank has finished with the window, and frees it. Collective; a second call
   * does nothing. An epoch or a post that is still open fails the job.
   */
  @Override
  public void close() throws IOException {
    window.close();
  }
}
