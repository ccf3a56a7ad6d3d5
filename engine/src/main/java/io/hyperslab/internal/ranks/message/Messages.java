package io.hyperslab.internal.ranks.message;

import io.hyperslab.JobFailedException;
import io.hyperslab.pack.Slab;
import org.jspecify.annotations.Nullable;

/** Sends and receives, between ranks of the whole job. Every method is called under the lock. */
public final class Messages {
  private final Wire wire;
  private final Matcher matcher;
  private final MatchedTransfers transfers;
  private final FrameDispatcher inbox;
  private final Operation probe = new Operation();
  private @Nullable Operation pool;

  Messages(Wire wire, Matcher matcher, MatchedTransfers transfers, FrameDispatcher inbox) {
    this.wire = wire;
    this.matcher = matcher;
    this.transfers = transfers;
    this.inbox = inbox;
  }

  /** Describes a send or a receive of part of a slab, ready to start. */
  public Operation prepare(
      Slab slab, long fromByte, long bytes, int peer, long context, int tag, long signature) {
    Operation operation = pool;
    if (operation == null) {
      operation = new Operation();
    } else {
      pool = operation.next;
      operation.next = null;
    }
    operation.slab = slab;
    operation.fromByte = fromByte;
    operation.lengthBytes = bytes;
    operation.messageBytes = bytes;
    operation.peer = peer;
    operation.context = context;
    operation.tag = tag;
    operation.signature = signature;
    operation.attended = false;
    operation.done = false;
    return operation;
  }

  /** Takes back an operation that is done and no longer referred to. */
  public void recycle(Operation operation) {
    operation.slab = Packet.NO_BODY;
    operation.next = pool;
    pool = operation;
  }

  /**
   * Sends a message that need wait for nothing, which spares it an {@link Operation}. If it would
   * have to wait, this does nothing and returns false.
   */
  public boolean sendAtOnce(
      Slab slab, long fromByte, long bytes, int peer, long context, int tag, long signature) {
    PeerState link = wire.link(peer);
    return isEager(link, bytes)
        && wire.fitsFrame(link, bytes)
        && wire.trySend(link, Packet.MESSAGE, tag, context, signature, slab, fromByte, (int) bytes);
  }

  /**
   * Sends, recycles the operation, and returns when the buffer may be reused.
   *
   * @param idle whether this rank has no receive of its own to copy meanwhile
   */
  public void send(Caller caller, Operation send, boolean idle) throws JobFailedException {
    PeerState link = wire.link(send.peer);
    if (!isEager(link, send.lengthBytes)) {
      send.attended = true;
      transfers.offer(send, idle);
      caller.await(send);
    } else if (!wire.fitsFrame(link, send.lengthBytes)) {
      sendEagerly(link, send);
      awaitFlush(caller, link);
    } else {
      sendWhenThereIsRoom(caller, link, send);
    }
    recycle(send);
  }

  /**
   * Sends an empty message and recycles the operation. Unlike {@link #send} it never waits for the
   * receive, however much the peer has stored, so its user must keep few of them unread.
   */
  public void signal(Caller caller, Operation empty) throws JobFailedException {
    sendWhenThereIsRoom(caller, wire.link(empty.peer), empty);
    recycle(empty);
  }

  /** Starts a send; {@code attended} promises that this call will wait for it. */
  public Operation startSend(Operation send, boolean attended) {
    PeerState link = wire.link(send.peer);
    send.attended = attended;
    // Behind a backlog, an offer costs less heap than a copy of all but the smallest message.
    if (isEager(link, send.lengthBytes) && (link.backlog.size() < 64 || send.lengthBytes <= 256)) {
      sendEagerly(link, send);
      send.done = true;
    } else {
      transfers.offer(send, false);
    }
    return send;
  }

  /** Starts a send that is done only once a receive has matched it. */
  public Operation startSynchronousSend(Operation send, boolean attended) {
    send.attended = attended;
    transfers.offer(send, attended);
    return send;
  }

  /** Starts a receive; {@code attended} promises that this call will wait for it. */
  public Operation startReceive(Operation receive, boolean attended) {
    receive.attended = attended;
    Arrival arrival = matcher.find(receive);
    if (arrival == null) {
      matcher.post(receive);
    } else {
      matcher.remove(arrival);
      inbox.deliver(receive, arrival);
    }
    return receive;
  }

  /** Withdraws a receive, unless a message has matched it. */
  public boolean cancel(Operation receive) {
    return matcher.cancel(receive);
  }

  /** The message that such a receive would get, left in place. */
  public @Nullable Arrival peek(int peer, long context, int tag) {
    probe.peer = peer;
    probe.context = context;
    probe.tag = tag;
    return matcher.find(probe);
  }

  /** Keeps a message that {@link #peek} found from every receive but one that names it. */
  public void reserve(Arrival arrival) {
    matcher.remove(arrival);
  }

  /** Starts the receive of a reserved message. */
  public Operation startReceive(Arrival reserved, Slab target, boolean attended) {
    Operation receive =
        prepare(
            target,
            0,
            target.sizeBytes(),
            reserved.peer,
            reserved.context,
            reserved.tag,
            CallSignature.NONE);
    receive.attended = attended;
    inbox.deliver(receive, reserved);
    return receive;
  }

  /** Sends a request to the peer's {@link Service} for a context, and waits until it has gone. */
  public void request(Caller caller, int peer, long context, int request, long argument, Slab body)
      throws JobFailedException {
    if (body.sizeBytes() > Packet.MAX_BYTES - Packet.HEADER_BYTES) {
      throw new IllegalArgumentException("the target's datatype takes over 1 GiB to describe");
    }
    PeerState link = wire.link(peer);
    wire.send(link, Packet.SERVICE, request, context, argument, body);
    awaitFlush(caller, link);
  }

  /**
   * Sends data to the peer's {@link Service} as requests of a frame each, packed in place. The
   * service must have room for them, since nothing asks first.
   */
  public void stream(Caller caller, int peer, long context, int request, long argument, Slab data)
      throws JobFailedException {
    PeerState link = wire.link(peer);
    for (long done = 0; done < data.sizeBytes(); ) {
      int bytes = (int) Math.min(link.maxBodyBytes, data.sizeBytes() - done);
      caller.expect(peer, Endpoint.ANY);
      while (!wire.trySend(link, Packet.SERVICE, request, context, argument, data, done, bytes)) {
        caller.pause();
      }
      done += bytes;
    }
  }

  /** Drops the stored messages and the unmatched receives of a context that has been closed. */
  void discard(long context) {
    matcher.cancelAll(context);
    for (Arrival arrival : matcher.unmatched()) {
      if (arrival.context == context) {
        matcher.remove(arrival);
      }
    }
  }

  private static void awaitFlush(Caller caller, PeerState link) throws JobFailedException {
    long queued = link.packetsQueued;
    caller.expect(link.peer, Endpoint.ANY);
    while (link.packetsFlushed < queued) {
      caller.pause();
    }
  }

  private static boolean isEager(PeerState link, long bytes) {
    return bytes <= link.eagerBytes && !link.throttled;
  }

  private void sendWhenThereIsRoom(Caller caller, PeerState link, Operation send)
      throws JobFailedException {
    if (!trySend(link, send)) {
      caller.expect(send.peer, Endpoint.ANY);
      do {
        caller.pause();
      } while (!trySend(link, send));
    }
  }

  private boolean trySend(PeerState link, Operation send) {
    int bytes = (int) send.lengthBytes;
    return wire.trySend(
        link,
        Packet.MESSAGE,
        send.tag,
        send.context,
        send.signature,
        send.slab,
        send.fromByte,
        bytes);
  }

  private void sendEagerly(PeerState link, Operation send) {
    int bytes = (int) send.lengthBytes;
    wire.send(
        link,
        Packet.MESSAGE,
        send.tag,
        send.context,
        send.signature,
        send.slab,
        send.fromByte,
        bytes);
  }
}
