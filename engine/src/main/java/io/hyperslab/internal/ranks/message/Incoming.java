package io.hyperslab.internal.ranks.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.internal.ranks.memory.Confinement;
import io.hyperslab.internal.ranks.memory.PeerMemory;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;

/** The receiver's side of an offered message, or of one that awaits its buffer's owner. */
final class Incoming extends MatchedTransfers.Transfer {
  private static final long SHARED_COPY_BYTES = 128 * 1024;
  // The most that is kept on the heap for confined memory whose owner is not in a call.
  private static final long CONFINED_GRANT_BYTES = 1 << 20;

  private final Arrival arrival;
  private final long sizeBytes;
  private boolean begun;
  private long nextByte;
  private long wantedEndByte;

  /** Where the bytes end that this side does not copy itself. */
  private long missingEndByte;

  /** The bytes just before {@code nextByte} that arrived on a thread which could not store them. */
  private final ArrayDeque<MemorySegment> held = new ArrayDeque<>(1);

  private long heldBytes;

  Incoming(MatchedTransfers transfers, Operation receive, Arrival arrival) {
    super(transfers, receive);
    this.arrival = arrival;
    this.sizeBytes = arrival.sizeBytes;
    this.missingEndByte = sizeBytes;
  }

  void onData(long fromByte, MemorySegment frame, long offsetBytes, int bytes) {
    Packet.require(
        fromByte == nextByte && bytes <= wantedEndByte - nextByte,
        "its data lies outside the range that was asked for");
    if (held.isEmpty() && operation.isAccessible()) {
      operation.fill(fromByte, frame, offsetBytes, bytes);
    } else {
      held.add(MemorySegment.ofArray(frame.asSlice(offsetBytes, bytes).toArray(JAVA_BYTE)));
      heldBytes += bytes;
    }
    nextByte += bytes;
    if (nextByte == wantedEndByte || !held.isEmpty()) {
      schedule();
    }
  }

  void onPushed(long fromByte) {
    Packet.require(exposed.exists() && fromByte == nextByte, "it reports a push not asked for");
    nextByte = wantedEndByte;
    schedule();
  }

  @Override
  boolean advance() throws IOException {
    Arrival.Offer offer = arrival.offer;
    boolean fits = sizeBytes <= operation.lengthBytes;
    if (offer == null) {
      operation.fill(0, arrival.data, 0, fits ? sizeBytes : 0);
      finish();
      return true;
    }
    if (!begun && fits) {
      begun = true;
      begin(offer);
    }
    for (MemorySegment piece; (piece = held.poll()) != null; heldBytes -= piece.byteSize()) {
      operation.fill(nextByte - heldBytes, piece, 0, piece.byteSize());
    }
    if (!fits || nextByte == missingEndByte) {
      transfers.wire().send(link, Packet.DONE, 0, offer.sendId(), 0, Packet.NO_BODY);
      finish();
    } else if (nextByte == wantedEndByte) {
      boolean patient = !operation.attended && Confinement.isConfined(operation.slab);
      want(offer, patient ? Math.min(sizeBytes, nextByte + CONFINED_GRANT_BYTES) : sizeBytes);
    }
    return true;
  }

  private void begin(Arrival.Offer offer) throws IOException {
    PeerMemory memory = transfers.memory();
    Slab target = operation.slab.slice(operation.fromByte, sizeBytes);
    boolean pull = memory.reaches(link.peer, offer.address());
    boolean share =
        offer.senderIsIdle() && sizeBytes >= SHARED_COPY_BYTES && transfers.transport().maySpin();
    if (operation.attended && sizeBytes > 0 && (!pull || share)) {
      exposed = memory.expose(link.peer, target);
    }
    if (!pull) {
      return;
    }
    if (!exposed.exists()) {
      nextByte = sizeBytes;
      wantedEndByte = sizeBytes;
      memory.read(link.peer, offer.address(), 0, target);
      return;
    }
    // The lower rank copies the first half in both directions, so data that is sent back is still
    // in the cache of the core that copies it.
    long halfByte = (sizeBytes / 2) & -4096L;
    boolean lower = transfers.transport().rank() < link.peer;
    nextByte = lower ? halfByte : 0;
    missingEndByte = lower ? sizeBytes : halfByte;
    want(offer, missingEndByte);
    long fromByte = lower ? 0 : halfByte;
    long bytes = lower ? halfByte : sizeBytes - halfByte;
    memory.read(link.peer, offer.address(), fromByte, target.slice(fromByte, bytes));
  }

  private void want(Arrival.Offer offer, long endByte) {
    wantedEndByte = endByte;
    Slab body = Slab.of(exposed.after(nextByte, endByte - nextByte));
    transfers.wire().send(link, Packet.WANT, 0, offer.sendId(), id, body);
  }
}
