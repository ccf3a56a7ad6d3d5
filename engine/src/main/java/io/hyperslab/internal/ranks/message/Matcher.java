package io.hyperslab.internal.ranks.message;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pairs messages with receives in MPI's order: the oldest of each that fit. */
final class Matcher {
  private static final int POOLED_BYTES = 1024;
  private static final int POOL_SIZE = 4096;

  private final Endpoint endpoint;
  private final Wire wire;
  private final long limitBytes;
  private @Nullable Operation firstPosted;
  private @Nullable Operation lastPosted;
  private @Nullable Arrival pool;
  private int pooled;
  private long arrivals;

  Matcher(Endpoint endpoint, Wire wire, MessageLimits tuning) {
    this.endpoint = endpoint;
    this.wire = wire;
    this.limitBytes = tuning.unmatchedBytes();
  }

  void post(Operation receive) {
    if (lastPosted == null) {
      firstPosted = receive;
    } else {
      lastPosted.next = receive;
    }
    lastPosted = receive;
  }

  /** Removes and returns the oldest receive that accepts a message. */
  @Nullable Operation takeReceive(int peer, long context, int tag) {
    Operation before = null;
    for (Operation receive = firstPosted; receive != null; receive = receive.next) {
      if (receive.accepts(peer, context, tag)) {
        unlink(before, receive);
        return receive;
      }
      before = receive;
    }
    return null;
  }

  /** Removes a receive, unless a message has matched it. */
  boolean cancel(Operation wanted) {
    Operation before = null;
    for (Operation receive = firstPosted; receive != null; receive = receive.next) {
      if (receive == wanted) {
        unlink(before, receive);
        receive.done = true;
        return true;
      }
      before = receive;
    }
    return false;
  }

  /** Removes every receive of a context. */
  void cancelAll(long context) {
    Operation before = null;
    for (Operation receive = firstPosted, next; receive != null; receive = next) {
      next = receive.next;
      if (receive.context == context) {
        unlink(before, receive);
      } else {
        before = receive;
      }
    }
  }

  /** An arrival with room for this many bytes of data, to be kept or recycled. */
  Arrival newArrival(int peer, long context, int tag, long signature, int dataBytes) {
    Arrival arrival = pool;
    if (arrival == null) {
      arrival = new Arrival();
    } else {
      pool = arrival.next;
      pooled--;
      arrival.next = null;
    }
    if (arrival.data.byteSize() < dataBytes) {
      arrival.data = MemorySegment.ofArray(new byte[Math.max(64, dataBytes)]);
    }
    arrival.order = arrivals++;
    arrival.peer = peer;
    arrival.context = context;
    arrival.tag = tag;
    arrival.signature = signature;
    arrival.sizeBytes = dataBytes;
    arrival.offer = null;
    return arrival;
  }

  void recycle(Arrival arrival) {
    if (pooled < POOL_SIZE && arrival.data.byteSize() <= POOLED_BYTES) {
      arrival.next = pool;
      pool = arrival;
      pooled++;
    }
  }

  /** Stores an unmatched message, and slows a sender that runs too far ahead. */
  void keep(PeerState link, Arrival arrival) {
    if (link.lastArrival == null) {
      link.firstArrival = arrival;
    } else {
      link.lastArrival.next = arrival;
    }
    link.lastArrival = arrival;
    link.unmatchedBytes += arrival.costBytes();
    if (link.unmatchedBytes > limitBytes && !link.throttling) {
      throttle(link, true);
    }
  }

  /**
   * The oldest stored message that a receive accepts. For a collective's receive it is the peer's
   * oldest in that communicator, whichever call sent it, so that a stray one is noticed; unless
   * another call may yet take it.
   */
  @Nullable Arrival find(Operation receive) {
    if (receive.peer != Endpoint.ANY) {
      return find(wire.link(receive.peer), receive);
    }
    Arrival oldest = null;
    List<PeerState> links = wire.links();
    for (int i = 0; i < links.size(); i++) {
      Arrival arrival = find(links.get(i), receive);
      if (arrival != null && (oldest == null || arrival.order < oldest.order)) {
        oldest = arrival;
      }
    }
    return oldest;
  }

  void remove(Arrival arrival) {
    PeerState link = wire.link(arrival.peer);
    Arrival before = null;
    for (Arrival at = link.firstArrival; at != arrival; at = before.next) {
      before = requireNonNull(at);
    }
    if (before == null) {
      link.firstArrival = arrival.next;
    } else {
      before.next = arrival.next;
    }
    if (arrival.next == null) {
      link.lastArrival = before;
    }
    arrival.next = null;
    link.unmatchedBytes -= arrival.costBytes();
    if (link.throttling && link.unmatchedBytes <= limitBytes / 2) {
      throttle(link, false);
    }
  }

  /** Every stored message. */
  List<Arrival> unmatched() {
    List<Arrival> all = new ArrayList<>();
    for (PeerState link : wire.links()) {
      for (Arrival arrival = link.firstArrival; arrival != null; arrival = arrival.next) {
        all.add(arrival);
      }
    }
    return all;
  }

  private @Nullable Arrival find(PeerState link, Operation receive) {
    for (Arrival arrival = link.firstArrival; arrival != null; arrival = arrival.next) {
      if (arrival.context == receive.context
          && (receive.accepts(arrival.peer, arrival.context, arrival.tag)
              || (RankGroup.isCollective(arrival.context) && isStray(arrival, receive)))) {
        return arrival;
      }
    }
    return null;
  }

  /** Whether a message of another collective call shows that the ranks' calls differ. */
  private boolean isStray(Arrival arrival, Operation receive) {
    // Peers go on to later calls while a started one is unfinished.
    if (CallSignature.isStarted(receive.signature) && arrival.tag - receive.tag > 0) {
      return false;
    }
    StartedCalls started = endpoint.started();
    return started == null || started.of(arrival) == null;
  }

  private void throttle(PeerState link, boolean on) {
    link.throttling = on;
    wire.send(link, Packet.THROTTLE, on ? 1 : 0, 0, 0, Packet.NO_BODY);
  }

  private void unlink(@Nullable Operation before, Operation receive) {
    if (before == null) {
      firstPosted = receive.next;
    } else {
      before.next = receive.next;
    }
    if (receive.next == null) {
      lastPosted = before;
    } else {
      receive.next = null;
    }
  }
}
