package io.hyperslab.comm;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive in progress, which borrows its buffer until it is complete. Any thread of its
 * rank may complete it, unless the buffer is confined to one.
 */
public final class Request {
  private final MessageCalls calls;
  private final @Nullable Operation operation;
  private final boolean receiving;
  private boolean cancelled;

  Request(MessageCalls calls, @Nullable Operation operation, boolean receiving) {
    this.calls = calls;
    this.operation = operation;
    this.receiving = receiving;
  }

  /**
   * Waits until the request is complete, and describes its message. It may be called again.
   *
   * @throws HyperslabException if the message was longer than the buffer, which is unchanged
   * @throws IllegalStateException if the request was cancelled
   */
  public Status await() throws IOException {
    int peer = operation == null ? Endpoint.ANY : operation.peer();
    try (Caller caller = calls.endpoint.enter(calls.group, "Request.await", peer, 0)) {
      if (operation == null) {
        return Status.NONE;
      }
      requireOwner();
      caller.await(operation);
      if (cancelled) {
        throw new IllegalStateException("the request was cancelled");
      }
      return receiving
          ? calls.outcome(operation)
          : new Status(calls.rank(), operation.tag(), operation.messageBytes());
    }
  }

  /** Moves what traffic can move now, and returns whether {@link #await} would end at once. */
  public boolean isComplete() throws IOException {
    try (Caller caller = calls.endpoint.enterUntraced(calls.group, "Request.isComplete")) {
      if (!isDone()) {
        caller.poll();
      }
      return isDone();
    }
  }

  /**
   * Withdraws a receive that no message has matched, which frees its buffer.
   *
   * @return false for a send or a matched receive, which must still be awaited
   */
  public boolean cancel() {
    try (Caller _ = calls.endpoint.enterQuietly()) {
      cancelled |= receiving && operation != null && calls.endpoint.messages().cancel(operation);
      return cancelled;
    }
  }

  /**
   * Waits for all the requests, even if one's message is too long, and returns their statuses in
   * the same order.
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
   * Remove it from the list before waiting for another.
   */
  public static int awaitAny(List<Request> requests) throws IOException {
    if (requests.isEmpty()) {
      throw new IllegalArgumentException("there is no request to wait for");
    }
    MessageCalls calls = requests.getFirst().calls;
    if (requests.stream().anyMatch(request -> request.calls.endpoint != calls.endpoint)) {
      throw new IllegalArgumentException("the requests belong to different ranks or jobs");
    }
    try (Caller caller = calls.endpoint.enter(calls.group, "Request.awaitAny", Endpoint.ANY, 0)) {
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
    return operation == null || operation.isDone();
  }

  private void requireOwner() {
    if (operation != null && !operation.isDone() && !operation.isAccessible()) {
      throw new WrongThreadException("the request's buffer is confined to another thread");
    }
  }

  private void addPeersTo(BitSet peers) {
    if (operation != null && operation.peer() != Endpoint.ANY) {
      peers.set(operation.peer());
    } else if (operation != null) {
      IntStream.range(0, calls.size()).map(calls.group::jobRank).forEach(peers::set);
    }
  }
}
