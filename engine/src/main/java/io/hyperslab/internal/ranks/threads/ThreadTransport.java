package io.hyperslab.internal.ranks.threads;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.ranks.transport.FrameHandler;
import io.hyperslab.internal.ranks.transport.SharedSpace;
import io.hyperslab.internal.ranks.transport.TraceSink;
import io.hyperslab.internal.ranks.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One rank of a {@link ThreadJob}. */
final class ThreadTransport implements Transport {
  private final ThreadJob job;
  private final int rank;
  private final int ringBytes;
  private final @Nullable Ring[] outbound;
  private final Inbound inbound = new Inbound();
  private int claimedRank;
  private int claimedBytes;

  /** What senders look at, apart from the fields that this rank changes with every frame. */
  private static final class Inbound {
    @SuppressWarnings("VolatileArrayField") // Replaced whole, never changed in place.
    volatile Ring[] rings = new Ring[0];

    volatile @Nullable Thread sleeper;
  }

  private final @Nullable Inbound[] peers;

  ThreadTransport(ThreadJob job, int rank, int size, int ringBytes) {
    this.job = job;
    this.rank = rank;
    this.ringBytes = ringBytes;
    this.outbound = new Ring[size];
    this.peers = new Inbound[size];
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return outbound.length;
  }

  @Override
  public int hostOf(int peer) {
    return 0;
  }

  @Override
  public int maxFrameBytes(int peer) {
    return Ring.maxFrameBytes(ringBytes);
  }

  @Override
  public long claim(int peer, int lengthBytes) {
    Ring ring = outbound[peer];
    if (ring == null) {
      ring = job.connect(rank, peer, ringBytes);
      outbound[peer] = ring;
      peers[peer] = job.peer(peer).inbound;
    }
    // Stored only when they change, so that a stream of like frames dirties no shared line.
    if (claimedRank != peer || claimedBytes != lengthBytes) {
      claimedRank = peer;
      claimedBytes = lengthBytes;
    }
    return ring.claim(lengthBytes);
  }

  @Override
  public MemorySegment claimedMemory() {
    return requireNonNull(outbound[claimedRank]).memory();
  }

  @Override
  public void commit() {
    requireNonNull(outbound[claimedRank]).commit(claimedBytes);
    Thread sleeper = requireNonNull(peers[claimedRank]).sleeper;
    if (sleeper != null) {
      LockSupport.unpark(sleeper);
    }
  }

  @Override
  public int poll(FrameHandler handler) {
    int frames = 0;
    for (Ring ring : inbound.rings) {
      frames += ring.poll(handler);
    }
    return frames;
  }

  @Override
  public boolean maySpin() {
    return job.maySpin();
  }

  @Override
  public boolean wakesSleepers() {
    return true;
  }

  @Override
  public void park(long nanos) {
    inbound.sleeper = Thread.currentThread();
    boolean empty = true;
    for (Ring ring : inbound.rings) {
      empty &= ring.isEmpty();
    }
    if (empty && job.failure() == null) {
      LockSupport.parkNanos(nanos);
    }
    inbound.sleeper = null;
  }

  @Override
  public Optional<SharedSpace> sharedSpace() {
    return Optional.empty();
  }

  @Override
  public long processId(int peer) {
    return 0;
  }

  @Override
  public void fail(String message) {
    job.fail(message);
  }

  @Override
  public @Nullable String failure() {
    return job.failure();
  }

  @Override
  public Optional<TraceSink> trace() {
    return Optional.ofNullable(job.traceOf(rank));
  }

  @Override
  public void close() {}

  void wake() {
    LockSupport.unpark(inbound.sleeper);
  }

  /** Called under the job's monitor. */
  void listenTo(Ring ring) {
    Ring[] rings = Arrays.copyOf(inbound.rings, inbound.rings.length + 1);
    rings[rings.length - 1] = ring;
    inbound.rings = rings;
  }
}
