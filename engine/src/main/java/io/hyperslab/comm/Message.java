package io.hyperslab.comm;

import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.internal.ranks.message.Arrival;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A message that a matched probe has set aside. Any thread of its rank may receive it, once. Its
 * sender may be waiting until then.
 */
public final class Message {
  private final MessageCalls calls;
  private final Status status;
  private final int peer;
  private @Nullable Arrival arrival;
  private boolean received;

  Message(MessageCalls calls, @Nullable Arrival arrival, Status status) {
    this.calls = calls;
    this.arrival = arrival;
    this.status = status;
    this.peer = arrival == null ? Endpoint.ANY : arrival.peer();
  }

  /** Returns the message's sender, tag and size. Local. */
  public Status status() {
    return status;
  }

  /**
   * Receives the message into the start of the target's packed stream. Not collective.
   *
   * @throws IllegalArgumentException if the target is too short; the message can still be received
   * @throws IllegalStateException if it has been received already
   */
  public Status receive(Slab target) throws IOException {
    try (Caller caller = enter("Message.receive", target)) {
      Operation receive = start(target, true);
      return receive == null ? status : calls.finish(caller, receive);
    }
  }

  /**
   * Starts a {@link #receive}. The buffer must be left alone until the request is complete. Not
   * collective.
   */
  public Request startReceive(Slab target) throws IOException {
    try (Caller _ = enter("Message.startReceive", target)) {
      return new Request(calls, start(target, false), true);
    }
  }

  private Caller enter(String call, Slab target) throws IOException {
    Usability.requireWritable(target);
    if (target.sizeBytes() < status.sizeBytes()) {
      throw new IllegalArgumentException(
          "the message holds %d bytes, but the target only %d"
              .formatted(status.sizeBytes(), target.sizeBytes()));
    }
    return calls.endpoint.enter(calls.group, call, peer, status.sizeBytes());
  }

  private @Nullable Operation start(Slab target, boolean attended) {
    if (received) {
      throw new IllegalStateException("the message has been received already");
    }
    Arrival reserved = arrival;
    received = true;
    arrival = null;
    return reserved == null
        ? null
        : calls.endpoint.messages().startReceive(reserved, target, attended);
  }
}
