package io.hyperslab.internal.ranks.onesided;

import static java.util.Objects.requireNonNull;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.RankGroup;
import org.jspecify.annotations.Nullable;

/** One rank's part of a window, as this rank reaches it. Used under the rank's lock. */
final class Target {
  final int rank;
  final long sizeBytes;
  final ServedRoute served;
  final Route route;

  /** The lock that this rank holds or is waiting for. */
  @Nullable LockMode lock;

  private final @Nullable Control control;

  /** The control words may be mapped when the memory is not. */
  Target(
      RankGroup group,
      int rank,
      long sizeBytes,
      @Nullable Control control,
      @Nullable DirectRoute direct) {
    this.rank = rank;
    this.sizeBytes = sizeBytes;
    this.served = new ServedRoute(group, rank);
    this.control = control;
    this.route = direct != null ? direct : served;
  }

  boolean isDirect() {
    return route instanceof DirectRoute;
  }

  void acquire(Caller caller) throws JobFailedException {
    LockMode mode = requireNonNull(lock);
    if (control == null) {
      served.lock(caller, mode);
      return;
    }
    long ticket = control.request(mode);
    caller.expect(Endpoint.ANY, Endpoint.ANY);
    while (!control.isGranted(mode, ticket)) {
      caller.pause();
    }
  }

  /** Gives up the lock; this rank's stores must be done. */
  void release(Caller caller) throws JobFailedException {
    if (control == null) {
      served.tell(caller, WindowRequest.UNLOCK);
    } else {
      control.release(requireNonNull(lock));
      if (control.hasProxied()) {
        served.tell(caller, WindowRequest.WAKE);
      }
    }
    lock = null;
  }
}
