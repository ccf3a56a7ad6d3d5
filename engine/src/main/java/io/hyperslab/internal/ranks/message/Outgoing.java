package io.hyperslab.internal.ranks.message;

import io.hyperslab.internal.ranks.memory.Address;
import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.Objects;

/** The sender's side of an offered message. */
final class Outgoing extends MatchedTransfers.Transfer {
  // A push stops within one piece when the job fails.
  private static final long PIECE_BYTES = 4 << 20;
  private static final int FRAMES_PER_TURN = 64;

  private long receiveId;
  private long nextByte;
  private long endByte;
  private Address target = Address.NONE;

  Outgoing(MatchedTransfers transfers, Operation send) {
    super(transfers, send);
  }

  void offer(boolean idle) {
    Operation send = operation;
    Slab source = send.slab.slice(send.fromByte, send.lengthBytes);
    if (send.attended || !Confinement.isConfined(source)) {
      exposed = transfers.memory().expose(link.peer, source);
    }
    Slab body = Slab.of(exposed.after(send.lengthBytes, id, idle ? 1 : 0));
    transfers.wire().send(link, Packet.OFFER, send.tag, send.context, send.signature, body);
  }

  void onWant(long receiver, long fromByte, long bytes, Address address) {
    Packet.require(nextByte == endByte, "it asks for more bytes before the last have gone");
    Objects.checkFromIndexSize(fromByte, bytes, operation.lengthBytes);
    receiveId = receiver;
    nextByte = fromByte;
    endByte = fromByte + bytes;
    target = address;
    schedule();
  }

  @Override
  boolean advance() throws IOException {
    long before = nextByte;
    if (target.exists() && transfers.memory().reaches(link.peer, target)) {
      push();
    } else {
      stream();
    }
    if (nextByte < endByte) {
      schedule();
    }
    return nextByte > before;
  }

  private void push() throws IOException {
    long firstByte = nextByte;
    while (nextByte < endByte) {
      if (transfers.transport().failure() != null) {
        return;
      }
      long bytes = Math.min(PIECE_BYTES, endByte - nextByte);
      Slab piece = operation.slab.slice(operation.fromByte + nextByte, bytes);
      transfers.memory().write(link.peer, target, nextByte, piece);
      nextByte += bytes;
    }
    transfers.wire().send(link, Packet.PUSHED, 0, receiveId, firstByte, Packet.NO_BODY);
  }

  private void stream() {
    Wire wire = transfers.wire();
    for (int frames = 0; frames < FRAMES_PER_TURN && nextByte < endByte; frames++) {
      int bytes = (int) Math.min(link.maxBodyBytes, endByte - nextByte);
      long fromByte = operation.fromByte + nextByte;
      if (!wire.trySend(
          link, Packet.DATA, 0, receiveId, nextByte, operation.slab, fromByte, bytes)) {
        return;
      }
      nextByte += bytes;
    }
  }
}
