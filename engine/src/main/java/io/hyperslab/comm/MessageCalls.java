package io.hyperslab.comm;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.memory.SpareBuffer;
import io.hyperslab.internal.ranks.memory.Usability;
import io.hyperslab.internal.ranks.message.Arrival;
import io.hyperslab.internal.ranks.message.CallSignature;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.Messages;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The point-to-point calls of a {@link Communicator}. */
abstract sealed class MessageCalls permits MovementCalls {
  private static final int STATUSES_KEPT = 256;

  final RankGroup group;
  final Endpoint endpoint;
  private final Messages messages;

  /** Recent statuses, so that a loop of receives allocates none. */
  private @Nullable Status @Nullable [] statuses;

  MessageCalls(RankGroup group) {
    this.group = group;
    this.endpoint = group.endpoint();
    this.messages = endpoint.messages();
  }

  /** Returns this rank's number, from 0. Local. */
  public int rank() {
    return group.rank();
  }

  /** Returns the number of ranks. Local. */
  public int size() {
    return group.size();
  }

  /**
   * Sends a message, and returns when the buffer may be reused. That may be only when the message
   * is received, so two ranks that send to each other use {@link #sendReceive}. Not collective.
   *
   * @param destination a rank, or {@link Communicator#NO_RANK}
   * @param tag any number from 0
   */
  public void send(Slab source, int destination, int tag) throws IOException {
    int peer = checkSend(source, destination, tag);
    try (Caller caller = enter("send", peer, source.sizeBytes())) {
      if (peer != Communicator.NO_RANK && !sendAtOnce(source, peer, tag)) {
        messages.send(caller, prepare(source, peer, tag), true);
      }
    }
  }

  /** As {@link #send}, but returns only once a receive has matched the message. Not collective. */
  public void sendSynchronous(Slab source, int destination, int tag) throws IOException {
    int peer = checkSend(source, destination, tag);
    try (Caller caller = enter("sendSynchronous", peer, source.sizeBytes())) {
      if (peer != Communicator.NO_RANK) {
        Operation send = messages.startSynchronousSend(prepare(source, peer, tag), true);
        caller.await(send);
        messages.recycle(send);
      }
    }
  }

  /**
   * Receives the oldest message that matches. One shorter than the target fills the start of its
   * packed stream. Not collective.
   *
   * @param source a rank, {@link Communicator#ANY_RANK} or {@link Communicator#NO_RANK}
   * @param tag a tag, or {@link Communicator#ANY_TAG}
   * @throws HyperslabException if the message is longer than the target; the message is then
   *     dropped, the target is unchanged, and the job goes on
   */
  public Status receive(Slab target, int source, int tag) throws IOException {
    Usability.requireWritable(target);
    int peer = checkMatch(source, tag);
    try (Caller caller = enter("receive", peer, target.sizeBytes())) {
      return peer == Communicator.NO_RANK
          ? Status.NONE
          : finish(caller, messages.startReceive(prepare(target, peer, tag), true));
    }
  }

  /**
   * Sends and receives at once, so that ranks in a ring cannot deadlock. If both buffers are the
   * same bytes, the message received replaces the one sent. Not collective.
   */
  public Status sendReceive(
      Slab sent, int destination, int sendTag, Slab received, int source, int receiveTag)
      throws IOException {
    int receiver = checkSend(sent, destination, sendTag);
    Usability.requireWritable(received);
    int sender = checkMatch(source, receiveTag);
    if (receiver != Communicator.NO_RANK
        && sender != Communicator.NO_RANK
        && BufferChecks.isInPlace(sent, received)) {
      try (SpareBuffer copy = SpareBuffer.copyOf(sent)) {
        return swap(copy.slab(), receiver, sendTag, received, sender, receiveTag);
      }
    }
    return swap(sent, receiver, sendTag, received, sender, receiveTag);
  }

  private Status swap(
      Slab sent, int receiver, int sendTag, Slab received, int sender, int receiveTag)
      throws IOException {
    try (Caller caller = enter("sendReceive", receiver, sent.sizeBytes())) {
      Operation send =
          receiver == Communicator.NO_RANK || sendAtOnce(sent, receiver, sendTag)
              ? null
              : messages.startSend(prepare(sent, receiver, sendTag), true);
      Operation receive =
          sender == Communicator.NO_RANK
              ? null
              : messages.startReceive(prepare(received, sender, receiveTag), true);
      if (send != null) {
        caller.await(send);
        messages.recycle(send);
      }
      return receive == null ? Status.NONE : finish(caller, receive);
    }
  }

  /**
   * Starts a {@link #send}. The buffer must stay unchanged until the request is complete. Not
   * collective.
   */
  public Request startSend(Slab source, int destination, int tag) throws IOException {
    int peer = checkSend(source, destination, tag);
    try (Caller _ = enter("startSend", peer, source.sizeBytes())) {
      return peer == Communicator.NO_RANK
          ? new Request(this, null, false)
          : new Request(this, messages.startSend(prepare(source, peer, tag), false), false);
    }
  }

  /**
   * As {@link #startSend}, but complete only once a receive has matched the message. Not
   * collective.
   */
  public Request startSendSynchronous(Slab source, int destination, int tag) throws IOException {
    int peer = checkSend(source, destination, tag);
    try (Caller _ = enter("startSendSynchronous", peer, source.sizeBytes())) {
      Operation send =
          peer == Communicator.NO_RANK
              ? null
              : messages.startSynchronousSend(prepare(source, peer, tag), false);
      return new Request(this, send, false);
    }
  }

  /**
   * Starts a {@link #receive}. The buffer must be left alone until the request is complete. Not
   * collective.
   */
  public Request startReceive(Slab target, int source, int tag) throws IOException {
    Usability.requireWritable(target);
    int peer = checkMatch(source, tag);
    try (Caller _ = enter("startReceive", peer, target.sizeBytes())) {
      return peer == Communicator.NO_RANK
          ? new Request(this, null, true)
          : new Request(this, messages.startReceive(prepare(target, peer, tag), false), true);
    }
  }

  /**
   * Waits for a message that {@link #receive} would match, and describes it without taking it. Not
   * collective.
   */
  public Status probe(int source, int tag) throws IOException {
    int peer = checkMatch(source, tag);
    try (Caller caller = enter("probe", peer, 0)) {
      caller.expect(peer, tag);
      Status status;
      while ((status = peek(peer, tag)) == null) {
        caller.pause();
      }
      return status;
    }
  }

  /** As {@link #probe}, but returns nothing if no such message has arrived. Not collective. */
  public Optional<Status> tryProbe(int source, int tag) throws IOException {
    int peer = checkMatch(source, tag);
    try (Caller caller = endpoint.enterUntraced(group, "tryProbe")) {
      caller.poll();
      return Optional.ofNullable(peek(peer, tag));
    }
  }

  /**
   * As {@link #probe}, but sets the message aside, so that no other receive or probe, on any
   * thread, can match it. The caller must then receive it from the result. Not collective.
   */
  public Message matchedProbe(int source, int tag) throws IOException {
    int peer = checkMatch(source, tag);
    try (Caller caller = enter("matchedProbe", peer, 0)) {
      caller.expect(peer, tag);
      Message message;
      while ((message = reserve(peer, tag)) == null) {
        caller.pause();
      }
      return message;
    }
  }

  /**
   * As {@link #matchedProbe}, but returns nothing if no such message has arrived. Not collective.
   */
  public Optional<Message> tryMatchedProbe(int source, int tag) throws IOException {
    int peer = checkMatch(source, tag);
    try (Caller caller = endpoint.enterUntraced(group, "tryMatchedProbe")) {
      caller.poll();
      return Optional.ofNullable(reserve(peer, tag));
    }
  }

  /** Describes a receive that is done, or refuses its message. Called under the lock. */
  Status outcome(Operation receive) throws HyperslabException {
    int source = group.rankOf(receive.peer());
    if (receive.messageBytes() > receive.lengthBytes()) {
      throw new HyperslabException(
          "rank %d sent %d bytes with tag %d, but the buffer of rank %d holds only %d"
              .formatted(
                  source, receive.messageBytes(), receive.tag(), rank(), receive.lengthBytes()));
    }
    return status(source, receive.tag(), receive.messageBytes());
  }

  Status finish(Caller caller, Operation receive) throws IOException {
    caller.await(receive);
    Status status = outcome(receive);
    messages.recycle(receive);
    return status;
  }

  private @Nullable Message reserve(int peer, int tag) {
    if (peer == Communicator.NO_RANK) {
      return new Message(this, null, Status.NONE);
    }
    Arrival arrival = messages.peek(peer, group.context(), tag);
    if (arrival == null) {
      return null;
    }
    messages.reserve(arrival);
    return new Message(this, arrival, describe(arrival));
  }

  private @Nullable Status peek(int peer, int tag) {
    if (peer == Communicator.NO_RANK) {
      return Status.NONE;
    }
    Arrival arrival = messages.peek(peer, group.context(), tag);
    return arrival == null ? null : describe(arrival);
  }

  private Status describe(Arrival arrival) {
    return status(group.rankOf(arrival.peer()), arrival.tag(), arrival.sizeBytes());
  }

  private Status status(int source, int tag, long bytes) {
    if (statuses == null) {
      statuses = new Status[STATUSES_KEPT];
    }
    int slot = (source * 37 + tag * 11 + (int) (bytes + (bytes >>> 8))) & (STATUSES_KEPT - 1);
    Status status = statuses[slot];
    if (status == null
        || status.source() != source
        || status.tag() != tag
        || status.sizeBytes() != bytes) {
      status = new Status(source, tag, bytes);
      statuses[slot] = status;
    }
    return status;
  }

  private Caller enter(String call, int peer, long bytes) throws JobFailedException {
    return endpoint.enter(group, call, Math.max(peer, Endpoint.ANY), bytes);
  }

  private boolean sendAtOnce(Slab slab, int peer, int tag) {
    return messages.sendAtOnce(
        slab, 0, slab.sizeBytes(), peer, group.context(), tag, CallSignature.NONE);
  }

  private Operation prepare(Slab slab, int peer, int tag) {
    return messages.prepare(
        slab, 0, slab.sizeBytes(), peer, group.context(), tag, CallSignature.NONE);
  }

  private int checkSend(Slab source, int destination, int tag) {
    Usability.requireReadable(source);
    if (tag < 0) {
      throw new IllegalArgumentException("a message's tag must be 0 or more, not " + tag);
    }
    return jobRank(destination);
  }

  private int checkMatch(int source, int tag) {
    if (tag < Communicator.ANY_TAG) {
      throw new IllegalArgumentException("a tag must be 0 or more, or ANY_TAG, not " + tag);
    }
    return source == Communicator.ANY_RANK ? Endpoint.ANY : jobRank(source);
  }

  private int jobRank(int rank) {
    if (rank == Communicator.NO_RANK) {
      return rank;
    }
    group.requireRank(rank);
    return group.jobRank(rank);
  }
}
