package io.hyperslab.internal.ranks.message;

import io.hyperslab.JobFailedException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One thread's use of a rank: the call that it is in, and what that waits for. Closing it ends the
 * call. The thread holds the rank's lock throughout, except while it sleeps in {@link #pause}.
 */
public final class Caller implements AutoCloseable {
  private static final int SPIN_TURNS = 2048;

  /** A turn over a network, or before it is compiled, is slow; the peer may need this very core. */
  private static final long SPIN_NANOS = 20_000;

  private static final int TURNS_PER_CLOCK = 64;
  private static final long YIELD_NANOS = 1_000_000;
  private static final long CROWDED_YIELD_NANOS = 200_000;
  private static final long MIN_PARK_NANOS = 20_000;

  final Thread thread = Thread.currentThread();
  private final Endpoint endpoint;
  private final int spinTurns;

  int depth;
  String call = "";
  @Nullable RankGroup group;
  boolean traced;
  long traceToken;

  /** The rank of the whole job that could end the wait, or {@link Endpoint#ANY} of the group. */
  int awaitedPeer;

  /** If present, the ranks that {@link Endpoint#ANY} stands for. */
  @Nullable BitSet awaitedPeers;

  int awaitedTag;

  /** The started call that the wait is for, if any. */
  @Nullable StartedCall awaitedCall;

  long waits;

  /** Whether the wait has outlasted its spinning, and if so its times. */
  boolean waiting;

  long waitStartNanos;
  long lastTurnNanos;
  long nextReportNanos;
  private long quietStartNanos;
  private int quietTurns;
  private int turns;
  private boolean interrupted;
  private boolean awaitsOperation;

  Caller(Endpoint endpoint, boolean maySpin) {
    this.endpoint = endpoint;
    this.spinTurns = maySpin ? SPIN_TURNS : 0;
  }

  /** Begins a wait that only the given peer can end, or {@link Endpoint#ANY} peer. */
  public void expect(int peer, int tag) {
    awaitedPeer = peer;
    awaitedPeers = null;
    awaitedTag = tag;
    awaitsOperation = false;
    waits++;
    waiting = false;
    turns = 0;
    quietTurns = 0;
  }

  /** Begins a wait that any of these ranks of the whole job can end. */
  public void expectAnyOf(BitSet peers) {
    expect(peers.cardinality() == 1 ? peers.nextSetBit(0) : Endpoint.ANY, Endpoint.ANY);
    awaitedPeers = peers;
  }

  /** Moves traffic once, for a program that polls. It gives way to ranks that lack a core. */
  public void poll() {
    if (endpoint.progress() == 0 && spinTurns == 0) {
      endpoint.sleepUnlocked(0);
    }
  }

  /** Waits until an operation is done. */
  public void await(Operation operation) throws JobFailedException {
    if (!operation.done) {
      expect(
          operation.peer, operation.signature == CallSignature.NONE ? operation.tag : Endpoint.ANY);
      awaitsOperation = true;
      do {
        pause();
      } while (!operation.done);
      waiting = false;
    }
  }

  /** Waits until a started call is done. Each of its steps is a wait of its own. */
  public void await(StartedCall started) throws JobFailedException {
    awaitedCall = started;
    try {
      while (!started.isDone()) {
        BitSet peers = new BitSet();
        started.addAwaitedTo(peers);
        expectAnyOf(peers);
        for (long taken = started.taken; taken == started.taken; ) {
          pause();
        }
      }
      waiting = false;
    } finally {
      awaitedCall = null;
    }
  }

  /** One turn of a wait: moves traffic, and spins, yields or sleeps if there is none. */
  public void pause() throws JobFailedException {
    endpoint.requireAlive(call);
    if (endpoint.progress() > 0) {
      quietTurns = 0;
      if (++turns % SPIN_TURNS == 0) {
        rest();
      }
    } else if (quietTurns < spinTurns) {
      spin();
    } else {
      rest();
    }
  }

  @Override
  public void close() {
    if (--depth == 0) {
      waiting = false;
      if (interrupted) {
        interrupted = false;
        thread.interrupt();
      }
      endpoint.exit(this);
    }
  }

  private void spin() {
    if (++quietTurns % TURNS_PER_CLOCK == 0) {
      long now = System.nanoTime();
      if (quietTurns == TURNS_PER_CLOCK) {
        quietStartNanos = now;
      } else if (now - quietStartNanos > SPIN_NANOS) {
        quietTurns = spinTurns;
      }
    }
    Thread.onSpinWait();
  }

  private void rest() {
    long now = System.nanoTime();
    if (!waiting) {
      waiting = true;
      waitStartNanos = now;
      nextReportNanos = 0;
    }
    if (quietTurns <= spinTurns) {
      quietStartNanos = now;
      if (quietTurns == spinTurns) {
        quietTurns++;
      }
    }
    lastTurnNanos = now;
    if (now - waitStartNanos >= endpoint.patienceNanos()) {
      endpoint.watchdog().watch(this, now);
    }
    long quietNanos = now - quietStartNanos;
    if (quietNanos < (spinTurns > 0 ? YIELD_NANOS : CROWDED_YIELD_NANOS)) {
      endpoint.sleepUnlocked(0);
    } else {
      // A set flag would turn the sleep into a spin; it is put back when the call ends.
      interrupted |= Thread.interrupted();
      endpoint.sleepUnlocked(sleepNanos(quietNanos));
    }
  }

  /** The limits grow with the job, so that its sleepers together never wake often. */
  private long sleepNanos(long quietNanos) {
    long longestNanos = Math.max(1_000_000, 50_000L * endpoint.size());
    return awaitsOperation && endpoint.wouldBeWoken()
        ? Math.min(8 * longestNanos, Watchdog.PUBLISH_NANOS / 2)
        : Math.clamp(quietNanos / 8, MIN_PARK_NANOS, longestNanos);
  }

  /** The call and what it waits for, for messages. */
  String describe() {
    String from = awaitedPeer == Endpoint.ANY ? "any rank" : "rank " + awaitedPeer;
    return "rank %d waits in %s for %s%s"
        .formatted(
            endpoint.rank(),
            awaitedCall == null ? call : call + " on " + awaitedCall.describe(),
            from,
            awaitedTag == Endpoint.ANY ? "" : " with tag " + awaitedTag);
  }
}
