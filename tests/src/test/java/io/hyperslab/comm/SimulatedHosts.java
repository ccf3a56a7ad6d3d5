package io.hyperslab.comm;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.hyperslab.internal.ranks.message.MessageLimits;
import io.hyperslab.internal.ranks.transport.FrameHandler;
import io.hyperslab.internal.ranks.transport.SharedSpace;
import io.hyperslab.internal.ranks.transport.TraceSink;
import io.hyperslab.internal.ranks.transport.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntUnaryOperator;

/**
 * Ranks that are threads but believe that they are on several hosts, and whose frames are counted.
 */
public final class SimulatedHosts {
  private final int size;
  private final IntUnaryOperator hosts;
  private final AtomicLongArray frames;
  private final AtomicLongArray crossings;

  /** Puts each rank on the host that the function gives. */
  public SimulatedHosts(int size, IntUnaryOperator hosts) {
    this.size = size;
    this.hosts = hosts;
    this.frames = new AtomicLongArray(size);
    this.crossings = new AtomicLongArray(size);
  }

  /** One rank for each digit, on the host of that number. */
  public static SimulatedHosts of(String digits) {
    return new SimulatedHosts(digits.length(), rank -> digits.charAt(rank) - '0');
  }

  /** The ranks, with the usual limits. */
  public Ranks ranks() {
    return new Ranks(
        size, MessageLimits.fromProperties(), inner -> new Counted(inner, Integer.MAX_VALUE));
  }

  /** The ranks, with limits so low that splitting, offering and throttling are routine. */
  public Ranks cramped() {
    MessageLimits tiny = new MessageLimits(300, 2000, Duration.ZERO, Duration.ZERO, true);
    return new Ranks(size, tiny, inner -> new Counted(inner, Transport.MIN_FRAME_BYTES + 3));
  }

  /** The ranks, whose every send waits for its receive, as after a flood of unread messages. */
  public Ranks unbuffered() {
    MessageLimits none = new MessageLimits(-1, Long.MAX_VALUE, Duration.ZERO, Duration.ZERO, true);
    return new Ranks(size, none, inner -> new Counted(inner, Integer.MAX_VALUE));
  }

  /** The frames of messages that a rank has sent so far. */
  public long frames(int rank) {
    return frames.get(rank);
  }

  /** Those of them that went to another host. */
  public long crossings(int rank) {
    return crossings.get(rank);
  }

  private final class Counted implements Transport {
    /** Packets of later types only ask after a long wait, which a busy machine can cause. */
    private static final int LAST_MESSAGE_TYPE = 9;

    private final Transport inner;
    private final int frameBytes;
    private int peer;
    private long offsetBytes;

    Counted(Transport inner, int frameBytes) {
      this.inner = inner;
      this.frameBytes = frameBytes;
    }

    @Override
    public int hostOf(int rank) {
      return hosts.applyAsInt(rank);
    }

    @Override
    public int maxFrameBytes(int rank) {
      return Math.min(frameBytes, inner.maxFrameBytes(rank));
    }

    @Override
    public long claim(int rank, int lengthBytes) {
      Objects.checkIndex(lengthBytes, maxFrameBytes(rank) + 1);
      peer = rank;
      offsetBytes = inner.claim(rank, lengthBytes);
      return offsetBytes;
    }

    @Override
    public void commit() {
      if (claimedMemory().get(JAVA_INT_UNALIGNED, offsetBytes) <= LAST_MESSAGE_TYPE) {
        frames.incrementAndGet(rank());
        crossings.addAndGet(rank(), hostOf(peer) == hostOf(rank()) ? 0 : 1);
      }
      inner.commit();
    }

    @Override
    public int rank() {
      return inner.rank();
    }

    @Override
    public int size() {
      return inner.size();
    }

    @Override
    public MemorySegment claimedMemory() {
      return inner.claimedMemory();
    }

    @Override
    public int poll(FrameHandler handler) {
      return inner.poll(handler);
    }

    @Override
    public boolean maySpin() {
      return inner.maySpin();
    }

    @Override
    public boolean wakesSleepers() {
      return inner.wakesSleepers();
    }

    @Override
    public void park(long nanos) {
      inner.park(nanos);
    }

    @Override
    public Optional<SharedSpace> sharedSpace() {
      return inner.sharedSpace();
    }

    @Override
    public long processId(int rank) {
      return inner.processId(rank);
    }

    @Override
    public void fail(String message) {
      inner.fail(message);
    }

    @Override
    public String failure() {
      return inner.failure();
    }

    @Override
    public Optional<TraceSink> trace() {
      return inner.trace();
    }

    @Override
    public void close() throws IOException {
      inner.close();
    }
  }
}
