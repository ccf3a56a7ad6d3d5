package io.hyperslab.internal.ranks.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.hyperslab.internal.ranks.memory.Address;
import io.hyperslab.internal.ranks.transport.FrameHandler;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Checks each frame that arrives and hands it to the part that it is for. */
final class FrameDispatcher implements FrameHandler {
  private final Endpoint endpoint;
  private final Wire wire;
  private final Matcher matcher;
  private final MatchedTransfers transfers;

  /** How many questions and answers about long waits have arrived. */
  int watchdogPackets;

  FrameDispatcher(Endpoint endpoint, Wire wire, Matcher matcher, MatchedTransfers transfers) {
    this.endpoint = endpoint;
    this.wire = wire;
    this.matcher = matcher;
    this.transfers = transfers;
  }

  @Override
  public void onFrame(int peer, MemorySegment frame, long offsetBytes, int lengthBytes) {
    try {
      dispatch(wire.link(peer), frame, offsetBytes, lengthBytes);
    } catch (RuntimeException | InternalError | OutOfMemoryError e) {
      endpoint.fail(
          "rank %d could not take a packet from rank %d: %s".formatted(endpoint.rank(), peer, e));
    }
  }

  /** Gives a stored message to the receive that it matches. */
  void deliver(Operation receive, Arrival arrival) {
    if (!admit(receive, arrival.peer, arrival.tag, arrival.signature, arrival.sizeBytes)) {
      return;
    }
    if (arrival.offer != null || !receive.isAccessible()) {
      transfers.accept(receive, arrival);
    } else {
      complete(receive, arrival.data, 0);
      matcher.recycle(arrival);
    }
  }

  private void dispatch(PeerState link, MemorySegment frame, long offset, int lengthBytes) {
    Packet.require(lengthBytes >= Packet.HEADER_BYTES, "it is shorter than a header");
    int type = frame.get(JAVA_INT_UNALIGNED, offset);
    int tag = frame.get(JAVA_INT_UNALIGNED, offset + 4);
    long first = frame.get(JAVA_LONG_UNALIGNED, offset + 8);
    long second = frame.get(JAVA_LONG_UNALIGNED, offset + 16);
    long bodyOffset = offset + Packet.HEADER_BYTES;
    int bodyBytes = lengthBytes - Packet.HEADER_BYTES;
    if (Packet.isCounted(type)) {
      link.received++;
    } else if (type == Packet.ASK || type == Packet.STATE) {
      watchdogPackets++;
    }
    if (type == Packet.MESSAGE) {
      onMessage(link, tag, first, second, frame, bodyOffset, bodyBytes);
    } else if (type == Packet.DATA) {
      transfers.named(Incoming.class, link, first).onData(second, frame, bodyOffset, bodyBytes);
    } else {
      onControl(link, type, tag, first, second, frame.asSlice(bodyOffset, bodyBytes));
    }
  }

  private void onMessage(
      PeerState link,
      int tag,
      long context,
      long signature,
      MemorySegment frame,
      long offset,
      int bytes) {
    Operation receive = matcher.takeReceive(link.peer, context, tag);
    if (receive != null && receive.isAccessible()) {
      if (admit(receive, link.peer, tag, signature, bytes)) {
        complete(receive, frame, offset);
      }
      return;
    }
    Arrival arrival = matcher.newArrival(link.peer, context, tag, signature, bytes);
    MemorySegment.copy(frame, offset, arrival.data, 0, bytes);
    place(link, receive, arrival);
  }

  private void onControl(
      PeerState link, int type, int tag, long first, long second, MemorySegment body) {
    switch (type) {
      case Packet.OFFER -> {
        Arrival arrival = matcher.newArrival(link.peer, first, tag, second, 0);
        arrival.sizeBytes = word(body, 0);
        Packet.require(arrival.sizeBytes >= 0, "it offers a negative size");
        arrival.offer =
            new Arrival.Offer(word(body, 1), word(body, 2) == 1, Address.read(body, 24));
        place(link, matcher.takeReceive(link.peer, first, tag), arrival);
      }
      case Packet.WANT ->
          transfers
              .named(Outgoing.class, link, first)
              .onWant(second, word(body, 0), word(body, 1), Address.read(body, 16));
      case Packet.PUSHED -> transfers.named(Incoming.class, link, first).onPushed(second);
      case Packet.DONE -> transfers.named(Outgoing.class, link, first).finish();
      case Packet.THROTTLE -> link.throttled = tag == 1;
      case Packet.FORGET -> transfers.memory().forget(link.peer, first);
      case Packet.SERVICE -> endpoint.service(first).serve(link.peer, tag, second, body);
      case Packet.ASK -> endpoint.watchdog().onAsk(link.peer, first);
      case Packet.STATE -> endpoint.watchdog().onState(link.peer, first, body);
      case Packet.PART -> onPart(link, first, body);
      case Packet.SKIP -> {}
      default -> throw new IllegalArgumentException("its type, " + type + ", is unknown");
    }
  }

  private void onPart(PeerState link, long totalBytes, MemorySegment part) {
    byte[] assembly = link.assembly;
    if (assembly == null) {
      assembly = new byte[0];
      link.assembledBytes = 0;
      link.assemblyTotalBytes = totalBytes;
    }
    long endByte = link.assembledBytes + part.byteSize();
    Packet.require(
        totalBytes == link.assemblyTotalBytes
            && totalBytes <= Packet.MAX_BYTES
            && endByte <= totalBytes,
        "its parts do not add up to its size");
    if (endByte > assembly.length) {
      // Grown as the bytes come, so that a false size reserves nothing.
      assembly = Arrays.copyOf(assembly, (int) Math.min(totalBytes, 2 * endByte + 65536));
    }
    MemorySegment.copy(part, JAVA_BYTE, 0, assembly, link.assembledBytes, (int) part.byteSize());
    link.assembledBytes = (int) endByte;
    link.assembly = endByte < totalBytes ? assembly : null;
    if (endByte == totalBytes) {
      MemorySegment packet = MemorySegment.ofArray(assembly);
      Packet.require(packet.get(JAVA_INT_UNALIGNED, 0) != Packet.PART, "its parts are nested");
      dispatch(link, packet, 0, assembly.length);
    }
  }

  private void place(PeerState link, @Nullable Operation receive, Arrival arrival) {
    if (receive == null) {
      matcher.keep(link, arrival);
    } else {
      deliver(receive, arrival);
    }
  }

  /**
   * Binds a receive to its message; false, having failed the job, if they must agree and do not.
   */
  private boolean admit(Operation receive, int peer, int tag, long signature, long bytes) {
    if (receive.signature != signature
        || (signature != CallSignature.NONE
            && (receive.tag != tag || receive.lengthBytes != bytes))) {
      endpoint.fail(CallSignature.mismatch(endpoint.rank(), receive, peer, tag, signature, bytes));
      return false;
    }
    receive.peer = peer;
    receive.tag = tag;
    receive.messageBytes = bytes;
    return true;
  }

  private static void complete(Operation receive, MemorySegment data, long offsetBytes) {
    if (receive.messageBytes <= receive.lengthBytes) {
      receive.fill(0, data, offsetBytes, receive.messageBytes);
    }
    receive.done = true;
  }

  private static long word(MemorySegment body, int index) {
    return body.getAtIndex(JAVA_LONG_UNALIGNED, index);
  }
}
