package io.hyperslab.internal.ranks.onesided;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Queues for this rank's lock on behalf of ranks that cannot map it, among those that can. */
final class LockProxy {
  private final Control control;
  private final Grants grants;
  private final Map<Integer, Waiter> waiters = new LinkedHashMap<>();
  private final Map<Integer, LockMode> holders = new HashMap<>();

  /** Tells a peer that it has the lock. */
  @FunctionalInterface
  interface Grants {
    void send(int peer, int tag);
  }

  private record Waiter(int peer, int tag, LockMode mode, long ticket) {}

  LockProxy(Control control, Grants grants) {
    this.control = control;
    this.grants = grants;
  }

  void request(int peer, int tag, LockMode mode) {
    WindowRequest.require(
        !holders.containsKey(peer) && !waiters.containsKey(peer), "it asks for a lock twice");
    waiters.put(peer, new Waiter(peer, tag, mode, control.request(mode)));
    control.setProxied(waiters.size());
    grant();
  }

  void release(int peer) {
    LockMode mode = holders.remove(peer);
    WindowRequest.require(mode != null, "it releases a lock that it does not hold");
    control.release(requireNonNull(mode));
    grant();
  }

  /** Answers the waiters whose turn has come. */
  void grant() {
    for (Iterator<Waiter> queue = waiters.values().iterator(); queue.hasNext(); ) {
      Waiter next = queue.next();
      if (!control.isGranted(next.mode(), next.ticket())) {
        break;
      }
      queue.remove();
      holders.put(next.peer(), next.mode());
      grants.send(next.peer(), next.tag());
    }
    control.setProxied(waiters.size());
  }
}
