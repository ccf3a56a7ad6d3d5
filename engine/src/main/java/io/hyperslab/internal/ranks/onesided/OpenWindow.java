package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.collective.Exchange;
import io.hyperslab.internal.ranks.collective.Movements;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.RankGroup;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One rank's state of a window: whom it can reach, and which epochs it has open. */
public final class OpenWindow {
  private final Exposure exposure;
  private final RankGroup group;
  private final Endpoint endpoint;
  private final List<Target> targets;
  private final Exchange exchange;
  private int lockEpochs;
  private boolean fenced;
  private boolean started;
  private boolean posted;
  private volatile boolean closed;

  /** Part of a call, run under the rank's lock. */
  @FunctionalInterface
  interface Step {
    void run(Caller caller) throws IOException;
  }

  private OpenWindow(Exposure exposure) {
    this.exposure = exposure;
    this.group = exposure.group();
    this.endpoint = group.endpoint();
    this.exchange = new Exchange(group);
    this.targets = exposure.targets();
  }

  /** Opens a window over the given memory, or else over new memory. Collective. */
  public static OpenWindow open(RankGroup parent, @Nullable MemorySegment memory, long sizeBytes)
      throws IOException {
    return new OpenWindow(Exposure.open(parent, memory, sizeBytes));
  }

  /** What this rank exposes. */
  public MemorySegment memory() {
    return exposure.memory();
  }

  /** The size of what a rank exposes. */
  public long sizeBytes(int rank) {
    return target(rank).sizeBytes;
  }

  /** Whether this rank reaches that one with loads and stores. */
  public boolean isDirect(int rank) {
    return target(rank).isDirect();
  }

  /** A rank's memory, if this rank reaches it with loads and stores. */
  public Optional<MemorySegment> memoryOf(int rank) {
    requireOpen();
    return target(rank).route instanceof DirectRoute direct
        ? Optional.of(direct.memory())
        : Optional.empty();
  }

  /** Opens this rank's memory to some origins, without waiting for them. */
  public OpenPost post(int[] ranks) throws IOException {
    List<Target> origins = targets(ranks);
    OpenPost post = new OpenPost(this, origins);
    call(
        "post",
        origins,
        0,
        caller -> {
          if (fenced || posted) {
            throw new IllegalStateException(
                "close this window's %s before a post".formatted(fenced ? "fence" : "last post"));
          }
          posted = true;
          post.begin(caller);
        });
    return post;
  }

  /** Begins an epoch on some ranks, once each of them has posted to this one. */
  public OpenEpoch start(int[] ranks) throws IOException {
    List<Target> wanted = targets(ranks);
    call(
        "start",
        wanted,
        0,
        caller -> {
          if (hasEpoch()) {
            throw new IllegalStateException("close this window's open epochs before a start");
          }
          started = true;
          for (Target target : wanted) {
            caller.await(target.served.listen(WindowRequest.POSTED_TAG));
          }
          VarHandle.fullFence();
        });
    return new OpenEpoch(this, wanted, OpenEpoch.Kind.STARTED);
  }

  /** Begins an epoch on one rank. */
  public OpenEpoch lock(int rank, LockMode mode) throws IOException {
    String name = mode == LockMode.EXCLUSIVE ? "lockExclusive" : "lockShared";
    return lock(name, rank == OpenEpoch.NOBODY ? List.of() : List.of(target(rank)), mode);
  }

  /** Begins an epoch on every rank. All lock in the same order, so they cannot form a circle. */
  public OpenEpoch lockAll() throws IOException {
    return lock("lockAll", targets, LockMode.SHARED);
  }

  /** Begins an epoch on every rank, with no locks. Collective. */
  public OpenEpoch fence() throws IOException {
    try (Caller _ = endpoint.enterQuietly()) {
      requireOpen();
      if (hasEpoch() || posted) {
        throw new IllegalStateException("close this window's open epochs before a fence");
      }
    }
    synchronize(Collective.FENCE, _ -> fenced = true);
    return new OpenEpoch(this, targets, OpenEpoch.Kind.FENCED);
  }

  /** Waits for every rank, then frees the window; after a failure, only frees it. Collective. */
  public void close() throws IOException {
    try (Caller _ = endpoint.enterQuietly()) {
      if (closed || endpoint.isClosed()) {
        return;
      }
      closed = true;
      if (hasEpoch() || posted) {
        endpoint.fail(
            "rank %d closed a window with an epoch still open".formatted(endpoint.rank()));
      }
    }
    try {
      // Even an unlock must have been served, or it could reach a window that is gone.
      synchronize(Collective.WINDOW_CLOSE, caller -> flush(caller, targets, false));
    } finally {
      exposure.close();
    }
  }

  RankGroup group() {
    return group;
  }

  int rank() {
    return group.rank();
  }

  Target target(int rank) {
    group.requireRank(rank);
    return targets.get(rank);
  }

  /** Runs a traced call on the targets. */
  void call(String name, List<Target> involved, long bytes, Step step) throws IOException {
    int peer = involved.size() == 1 ? group.jobRank(involved.getFirst().rank) : Endpoint.ANY;
    requireOpen();
    try (Caller caller = endpoint.enter(group, name, peer, bytes)) {
      step.run(caller);
    } catch (IllegalStateException e) {
      // A rank that fails frees its memory, perhaps under this call.
      if (!endpoint.isClosed()) {
        endpoint.requireAlive(name);
      }
      throw e;
    }
  }

  /**
   * Runs a call inside an epoch, and then serves peers, whom a rank that polls a window in a loop
   * would otherwise shut out. Its own step goes first, so that two ranks which put to each other
   * copy at the same time and not in turn.
   */
  void access(String name, List<Target> involved, long bytes, Step step) throws IOException {
    call(
        name,
        involved,
        bytes,
        caller -> {
          step.run(caller);
          endpoint.progress();
        });
  }

  void unlock(Caller caller, List<Target> locked) throws JobFailedException {
    flush(caller, locked, true);
    for (Target target : locked) {
      target.release(caller);
    }
    lockEpochs--;
    endpoint.countLocks(-1);
  }

  void endStart(Caller caller, List<Target> involved) throws JobFailedException {
    flush(caller, involved, true);
    for (Target target : involved) {
      target.served.signal(caller, WindowRequest.COMPLETED_TAG);
    }
    started = false;
  }

  void endPost() {
    posted = false;
  }

  void endFence() throws IOException {
    synchronize(Collective.FENCE, caller -> flush(caller, targets, true));
    fenced = false;
  }

  /** Fails the job over a call that stopped half way, since the target would wait for the rest. */
  void abandon(String name, RuntimeException cause) {
    endpoint.fail("rank %d threw in %s: %s".formatted(endpoint.rank(), name, cause));
  }

  static void flush(Caller caller, List<Target> involved, boolean storesOnly)
      throws JobFailedException {
    List<ServedRoute.Answer> answers = new ArrayList<>();
    for (Target target : involved) {
      target.served.finishStarted(caller);
      if (target.served.isBehind(storesOnly)) {
        answers.add(target.served.startFlush(caller));
      }
    }
    for (ServedRoute.Answer answer : answers) {
      answer.route().await(caller, answer);
    }
    VarHandle.fullFence();
  }

  private OpenEpoch lock(String name, List<Target> wanted, LockMode mode) throws IOException {
    call(name, wanted, 0, caller -> acquire(caller, wanted, mode));
    return new OpenEpoch(this, wanted, OpenEpoch.Kind.LOCKED);
  }

  private void acquire(Caller caller, List<Target> wanted, LockMode mode)
      throws JobFailedException {
    if (fenced || started) {
      throw new IllegalStateException(
          "a window cannot be locked during a %s's epoch".formatted(fenced ? "fence" : "start"));
    }
    for (Target target : wanted) {
      if (target.lock != null) {
        throw new IllegalStateException(
            "rank %d has already locked rank %d in this window"
                .formatted(group.rank(), target.rank));
      }
    }
    for (Target target : wanted) {
      target.lock = mode;
    }
    lockEpochs++;
    endpoint.countLocks(1);
    for (Target target : wanted) {
      target.acquire(caller);
    }
  }

  private void synchronize(Collective kind, Step first) throws IOException {
    try (Exchange call = exchange.begin(kind, CallSignature.NO_ROOT, 0, 0);
        Caller caller = endpoint.enterQuietly()) {
      first.run(caller);
      Movements.barrier(call);
      call.complete();
    }
  }

  private boolean hasEpoch() {
    return fenced || started || lockEpochs > 0;
  }

  /** In ascending order and once each, since a grid's neighbours may be one rank, or nobody. */
  private List<Target> targets(int[] ranks) {
    return IntStream.of(ranks)
        .filter(rank -> rank != OpenEpoch.NOBODY)
        .sorted()
        .distinct()
        .mapToObj(this::target)
        .toList();
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("the window is closed");
    }
  }
}
