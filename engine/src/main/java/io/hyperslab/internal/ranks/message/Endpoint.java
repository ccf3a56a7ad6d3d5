package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.memory.PeerMemory;
import io.hyperslab.internal.ranks.transport.TraceSink;
import io.hyperslab.internal.ranks.transport.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One rank of a job. Its threads take turns under one lock, held from {@link #enter} until the
 * caller is closed; whichever holds it moves everyone's traffic.
 */
public final class Endpoint {
  /** Any rank, or any tag. */
  public static final int ANY = -1;

  private static final int RANK_BITS = 23;
  // Longer than news of a failure takes to reach a peer that is writing to our memory.
  private static final Duration PUSH_GRACE = Duration.ofMillis(1500);

  private final Transport transport;
  private final PeerMemory memory;
  private final MessageLimits tuning;
  private final @Nullable TraceSink trace;
  private final int rank;
  private final int size;
  private final ReentrantLock lock = new ReentrantLock();
  private final Wire wire;
  private final Matcher matcher;
  private final MatchedTransfers transfers;
  private final FrameDispatcher inbox;
  private final Messages messages;
  private final ProgressThread progressThread = new ProgressThread(this);
  private final Map<Long, Service> services = new HashMap<>();
  private final Map<Thread, Caller> callers = new HashMap<>();
  private int callersAtLastSweep;
  private @Nullable Caller lastCaller;
  private @Nullable Watchdog watchdog;
  private @Nullable StartedCalls started;
  private long contexts;
  private int heldLocks;
  private boolean pushesOutlasted;
  private volatile boolean closed;

  /** How many threads have let go of the lock only to yield. Changed under the lock. */
  private int yielding;

  /** Takes over a transport and a way to reach peers' memory. */
  public Endpoint(Transport transport, PeerMemory memory, MessageLimits tuning) {
    this.transport = transport;
    this.memory = memory;
    this.tuning = tuning;
    this.trace = transport.trace().orElse(null);
    this.rank = transport.rank();
    this.size = transport.size();
    this.wire = new Wire(transport, tuning);
    this.matcher = new Matcher(this, wire, tuning);
    this.transfers = new MatchedTransfers(wire, memory, transport);
    this.inbox = new FrameDispatcher(this, wire, matcher, transfers);
    this.messages = new Messages(wire, matcher, transfers, inbox);
  }

  /** This rank, in the whole job. */
  public int rank() {
    return rank;
  }

  /** The number of ranks in the whole job. */
  public int size() {
    return size;
  }

  /** The host of a rank of the whole job. */
  public int hostOf(int jobRank) {
    return transport.hostOf(jobRank);
  }

  /** Sends and receives; use them only inside a call. */
  public Messages messages() {
    return messages;
  }

  /** Reaches peers' memory; use it only inside a call. */
  public PeerMemory memory() {
    return memory;
  }

  /** Where calls are recorded, if anywhere. */
  public @Nullable TraceSink trace() {
    return closed ? null : trace;
  }

  /** Begins a call on a group. A call made inside another counts as part of it. */
  public Caller enter(RankGroup group, String call, int peer, long bytes)
      throws JobFailedException {
    Caller caller = enterUntraced(group, call);
    if (trace != null && caller.depth == 1) {
      caller.traceToken = trace.begin(call, peer, null, bytes);
      caller.traced = true;
    }
    return caller;
  }

  /** Begins a call that programs repeat in a tight loop, and that would flood the trace. */
  public Caller enterUntraced(RankGroup group, String call) throws JobFailedException {
    Caller caller = enterQuietly();
    if (caller.depth == 1) {
      boolean entered = false;
      try {
        group.requireOpen();
        requireAlive(call);
        entered = true;
      } finally {
        if (!entered) {
          caller.close();
        }
      }
      caller.call = call;
      caller.group = group;
    }
    return caller;
  }

  /** Takes the lock for local work, which is not traced and is allowed after a failure. */
  public Caller enterQuietly() {
    if (!lock.isHeldByCurrentThread()) {
      lock.lock();
    }
    Caller caller = lastCaller;
    if (caller == null || !caller.thread.equals(Thread.currentThread())) {
      caller = register();
    }
    caller.depth++;
    return caller;
  }

  /** Moves whatever traffic can move now, inside a call, and returns how much did. */
  public int progress() {
    // The watchdogs' talk must not make a long wait spin again.
    int before = inbox.watchdogPackets;
    int moved = wire.poll(inbox) - (inbox.watchdogPackets - before);
    if (transfers.hasWork()) {
      moved += advanceTransfers();
    }
    return started == null || started.isEmpty() ? moved : moved + started.advance();
  }

  /** Takes over a call whose steps are all written down, and takes the first. Inside a call. */
  public void start(StartedCall call) {
    if (started == null) {
      started = new StartedCalls(this);
    }
    started.start(call);
  }

  /** Waits for the started collective calls that the program has not awaited. */
  public void finishStartedCalls(RankGroup world) throws JobFailedException {
    try (Caller _ = enterQuietly()) {
      if (started == null || started.isEmpty()) {
        return;
      }
    }
    try (Caller caller = enterUntraced(world, Collective.LEAVE.call)) {
      started.finish(caller);
    }
  }

  /** Throws if the job has failed. */
  public void requireAlive(String call) throws JobFailedException {
    String failure = transport.failure();
    if (failure != null) {
      throw failed(failure, call);
    }
  }

  /** Fails the job on every rank, unless it has failed already. Any thread may call. */
  public void fail(String message) {
    if (!closed) {
      transport.fail(message);
    }
  }

  /** Whether the job has failed. */
  public boolean hasFailed() {
    return transport.failure() != null;
  }

  /** A context that no rank has used or will make. Called inside a call. */
  public long newContext() {
    return (++contexts << RANK_BITS | rank) << 1;
  }

  /** Serves peers' requests in a context, even while this rank computes. Called inside a call. */
  public void startService(long context, Service service) {
    services.put(context, service);
  }

  /** Ends a service, and the thread that ran it if nothing else needs that. */
  public void stopService(long context) {
    services.remove(context);
    if (services.isEmpty()) {
      progressThread.stop();
    }
  }

  /** Counts the window locks that this rank holds, inside a call. */
  public void countLocks(int change) {
    heldLocks += change;
  }

  /** Fails the job if leaving it now would strand a peer. Called inside the last collective. */
  public void checkBeforeLeaving() {
    if (heldLocks > 0 && size > 1) {
      fail("rank %d left the job while it held a window's lock".formatted(rank));
    }
  }

  /** Fails the job if some collective call went unanswered. Called after the last barrier. */
  public void checkAfterLeaving() {
    for (Arrival arrival : matcher.unmatched()) {
      if (RankGroup.isCollective(arrival.context)) {
        fail(CallSignature.stray(rank, arrival.peer, arrival.tag, arrival.signature));
      }
    }
  }

  /** Whether {@link #close} was called. */
  public boolean isClosed() {
    return closed;
  }

  /** Releases the transport, the thread and all memory. */
  public void close() throws IOException {
    try (Caller _ = enterQuietly()) {
      if (!closed) {
        closed = true;
        progressThread.stop();
        try {
          if (started != null) {
            started.abandon();
          }
          memory.close();
        } finally {
          transport.close();
        }
      }
    }
  }

  void exit(Caller caller) {
    try {
      if (caller.traced) {
        caller.traced = false;
        if (trace != null && !closed) {
          trace.end(caller.traceToken);
        }
      }
      if (needsProgress()) {
        progressThread.ensureRunning();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Whether peers could be kept waiting if this rank made no more calls. */
  boolean needsProgress() {
    return (wire.isBackedUp()
            || transfers.inProgress()
            || !services.isEmpty()
            || (started != null && !started.isEmpty()))
        && size > 1
        && !closed
        && !hasFailed();
  }

  /** Whether only a new frame can finish an operation, and that frame would wake its thread. */
  boolean wouldBeWoken() {
    return transport.wakesSleepers() && callers.size() == 1 && !needsProgress();
  }

  /** The started collective calls, if there has ever been one. */
  @Nullable StartedCalls started() {
    return started;
  }

  /** Whether a waiting thread is about to move the traffic itself. Without the lock, a hint. */
  boolean isPolled() {
    return yielding > 0;
  }

  ReentrantLock lock() {
    return lock;
  }

  /** Lets the rank's other threads in while this one yields, or sleeps for a positive time. */
  void sleepUnlocked(long nanos) {
    int yields = nanos == 0 ? 1 : 0;
    yielding += yields;
    lock.unlock();
    try {
      if (nanos == 0) {
        Thread.yield();
      } else {
        transport.park(nanos);
      }
    } finally {
      lock.lock();
      yielding -= yields;
    }
    if (closed) {
      throw new IllegalStateException("another thread closed the job during this call");
    }
  }

  void free(MemorySegment allocated) {
    PeerMemory.Freed freed = memory.free(allocated);
    if (!hasFailed()) {
      freed.peers().stream()
          .forEach(peer ->
              wire.send(wire.link(peer), Packet.FORGET, 0, freed.blockId(), 0, Packet.NO_BODY));
    }
  }

  Service service(long context) {
    return requireNonNull(services.get(context), "it is for a window that is not open");
  }

  /** How long a wait lasts before the watchdog looks at it. */
  long patienceNanos() {
    long limitNanos = tuning.timeLimit().toNanos();
    return limitNanos > 0 ? Math.min(limitNanos, Watchdog.PUBLISH_NANOS) : Watchdog.PUBLISH_NANOS;
  }

  Watchdog watchdog() {
    if (watchdog == null) {
      watchdog = new Watchdog(this, tuning, wire, matcher, transfers);
    }
    return watchdog;
  }

  /** Every live thread that has used this rank. */
  List<Caller> liveCallers() {
    callers.keySet().removeIf(thread -> !thread.isAlive());
    callersAtLastSweep = callers.size();
    return List.copyOf(callers.values());
  }

  private Caller register() {
    if (callers.size() > 2 * callersAtLastSweep + 16) {
      liveCallers();
    }
    Caller caller = callers.get(Thread.currentThread());
    if (caller == null) {
      caller = new Caller(this, transport.maySpin());
      callers.put(caller.thread, caller);
    }
    lastCaller = caller;
    return caller;
  }

  private int advanceTransfers() {
    try {
      return transfers.advance();
    } catch (IOException | RuntimeException | InternalError e) {
      fail("rank %d could not move a message: %s".formatted(rank, e));
      return 1;
    }
  }

  private JobFailedException failed(String failure, String call) {
    if (lock.isHeldByCurrentThread() && !pushesOutlasted && transfers.mayBeWrittenTo()) {
      // The caller is about to get its buffer back, and may free it.
      long end = System.nanoTime() + PUSH_GRACE.toNanos();
      for (long left; (left = end - System.nanoTime()) > 0; ) {
        LockSupport.parkNanos(left);
      }
      pushesOutlasted = true;
    }
    return new JobFailedException("%s (seen by rank %d in %s)".formatted(failure, rank, call));
  }
}
