package io.hyperslab.internal.ranks.message;

import io.hyperslab.JobFailedException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rank's {@link StartedCall}s that are not yet done, on all its communicators. */
final class StartedCalls {
  private final Endpoint endpoint;
  private final Map<Key, StartedCall> calls = new LinkedHashMap<>();

  /** How many steps all calls have taken, which shows a watchdog that they are moving. */
  long taken;

  /** A record's own methods would generate classes during the first started call. */
  private record Key(long context, int sequence) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && context == key.context && sequence == key.sequence;
    }

    @Override
    public int hashCode() {
      return 31 * Long.hashCode(context) + sequence;
    }
  }

  StartedCalls(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  void start(StartedCall call) {
    calls.put(key(call), call);
    advance(call);
    if (call.isDone()) {
      calls.remove(key(call));
    }
  }

  boolean isEmpty() {
    return calls.isEmpty();
  }

  /** The call that a collective message is for, if it is one of these. */
  @Nullable StartedCall of(Arrival arrival) {
    return calls.get(new Key(arrival.context, arrival.tag));
  }

  /** Gives each call a turn, and returns how many moved. */
  int advance() {
    int moved = 0;
    for (Iterator<StartedCall> each = calls.values().iterator(); each.hasNext(); ) {
      StartedCall call = each.next();
      moved += advance(call) ? 1 : 0;
      if (call.isDone()) {
        each.remove();
      }
    }
    return moved;
  }

  void addAwaitedTo(BitSet peers) {
    calls.values().forEach(call -> call.addAwaitedTo(peers));
  }

  /** Waits for every call, since peers may need this rank's part in those that nobody awaited. */
  void finish(Caller caller) throws JobFailedException {
    for (StartedCall call : List.copyOf(calls.values())) {
      if (!call.isAccessible()) {
        endpoint.fail(
            "rank %d left the job during its %s, whose buffer is confined to another thread"
                .formatted(endpoint.rank(), call.describe()));
      }
      caller.await(call);
    }
  }

  void abandon() {
    calls.values().forEach(StartedCall::release);
    calls.clear();
  }

  private boolean advance(StartedCall call) {
    long before = call.taken;
    try {
      if (call.isAccessible() && !endpoint.hasFailed()) {
        call.advance();
      }
    } catch (RuntimeException | Error e) {
      endpoint.fail("rank %d threw in %s: %s".formatted(endpoint.rank(), call.describe(), e));
    }
    taken += call.taken - before;
    return call.taken > before;
  }

  private static Key key(StartedCall call) {
    return new Key(call.position.context(), call.position.sequence());
  }
}
