package io.hyperslab.comm;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.message.Requests;
import io.hyperslab.internal.ranks.message.StartedCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A message, a collective call or a window's transfer in progress, which borrows its buffers until
 * it is complete. Any thread of its rank may complete it, unless a buffer is confined to one.
 */
public final class Request {
  static {
    Requests.makeWith(Request::new);
  }

  private final RankGroup group;

  /** The communicator of a message, which alone has a status. */
  private final @Nullable MessageCalls calls;

  private final @Nullable Operation operation;
  private final @Nullable StartedCall collective;
  private final boolean receiving;
  private boolean cancelled;

  Request(MessageCalls calls, @Nullable Operation operation, boolean receiving) {
    this(calls.group, calls, operation, null, receiving);
  }

  Request(RankGroup group, StartedCall collective) {
    this(group, null, null, collective, false);
  }

  private Request(RankGroup group, @Nullable Operation transfer) {
    this(group, null, transfer, null, false);
  }

  private Request(
      RankGroup group,
      @Nullable MessageCalls calls,
      @Nullable Operation operation,
      @Nullable StartedCall collective,
      boolean receiving) {
    this.group = group;
    this.calls = calls;
    this.operation = operation;
    this.collective = collective;
    this.receiving = receiving;
  }

  /**
   * Waits until the request is complete, and describes its message. What is no message has the
   * status of one from {@link Communicator#NO_RANK}. It may be called again. Not collective.
   *
   * @throws HyperslabException if the message was longer than the buffer, which is unchanged
   * @throws IllegalStateException if the request was cancelled
   */
  public Status await() throws IOException {
    int peer = operation == null ? Endpoint.ANY : operation.peer();
    try (Caller caller = group.endpoint().enter(group, "Request.await", peer, 0)) {
      requireOwner();
      if (collective != null) {
        caller.await(collective);
      } else if (operation != null) {
        caller.await(operation);
      }
      if (operation == null || calls == null) {
        return Status.NONE;
      }
      if (cancelled) {
        throw new IllegalStateException("the request was cancelled");
      }
      return receiving
          ? calls.outcome(operation)
          : new Status(calls.rank(), operation.tag(), operation.messageBytes());
    }
  }

  /**
   * Moves what traffic can move now, and returns whether {@link #await} would end at once. Not
   * collective.
   */
  public boolean isComplete() throws IOException {
    try (Caller caller = group.endpoint().enterUntraced(group, "Request.isComplete")) {
      if (!isDone()) {
        caller.poll();
      }
      return isDone();
    }
  }

  /**
   * Withdraws a receive that no message has matched, which frees its buffer. Not collective.
   *
   * @return false for a matched receive or any other request, which must still be awaited
   */
  public boolean cancel() {
    try (Caller _ = group.endpoint().enterQuietly()) {
      cancelled |= receiving && operation != null && group.endpoint().messages().cancel(operation);
      return cancelled;
    }
  }

  /**
   * Waits for all the requests, even if one's message is too long, and returns their statuses in
   * the same order. Not collective.
   */
  public static List<Status> awaitAll(List<Request> requests) throws IOException {
    List<Status> statuses = new ArrayList<>(requests.size());
    HyperslabException first = null;
    for (Request request : requests) {
      try {
        statuses.add(request.await());
      } catch (HyperslabException e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
    return Collections.unmodifiableList(statuses);
  }

  /**
   * Waits until one of a rank's requests is complete, and returns the index of the first that is.
   * Remove it from the list before waiting for another. Not collective.
   */
  public static int awaitAny(List<Request> requests) throws IOException {
    if (requests.isEmpty()) {
      throw new IllegalArgumentException("there is no request to wait for");
    }
    RankGroup group = requests.getFirst().group;
    if (requests.stream().anyMatch(request -> request.group.endpoint() != group.endpoint())) {
      throw new IllegalArgumentException("the requests belong to different ranks or jobs");
    }
    try (Caller caller = group.endpoint().enter(group, "Request.awaitAny", Endpoint.ANY, 0)) {
      BitSet peers = new BitSet();
      for (Request request : requests) {
        request.requireOwner();
        request.addPeersTo(peers);
      }
      caller.expectAnyOf(peers);
      while (true) {
        int index = 0;
        for (Request request : requests) {
          if (request.isDone()) {
            return index;
          }
          index++;
        }
        caller.pause();
      }
    }
  }

  private boolean isDone() {
    return collective != null ? collective.isDone() : operation == null || operation.isDone();
  }

  private void requireOwner() {
    boolean accessible =
        collective != null
            ? collective.isAccessible()
            : operation == null || operation.isAccessible();
    if (!accessible && !isDone()) {
      throw new WrongThreadException("the request's buffer is confined to another thread");
    }
  }

  private void addPeersTo(BitSet peers) {
    if (collective != null) {
      collective.addAwaitedTo(peers);
    } else if (operation != null && operation.peer() != Endpoint.ANY) {
      peers.set(operation.peer());
    } else if (operation != null) {
      IntStream.range(0, group.size()).map(group::jobRank).forEach(peers::set);
    }
  }
}
