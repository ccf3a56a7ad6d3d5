package io.hyperslab.internal.ranks.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.internal.ranks.transport.FrameHandler;
import io.hyperslab.internal.ranks.transport.Transport;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends packets in order without ever waiting, and polls for the peers'. */
final class Wire {
  private static final int SELF_FRAME_BYTES = 128 * 1024;

  private final Transport transport;
  private final MessageLimits tuning;
  private final int rank;
  private final @Nullable PeerState[] links;
  private final List<PeerState> open = new ArrayList<>();
  private final List<PeerState> backedUp = new ArrayList<>();
  private boolean polling;

  Wire(Transport transport, MessageLimits tuning) {
    this.transport = transport;
    this.tuning = tuning;
    this.rank = transport.rank();
    this.links = new PeerState[transport.size()];
  }

  PeerState link(int peer) {
    PeerState link = links[peer];
    return link != null ? link : connect(peer);
  }

  List<PeerState> links() {
    return open;
  }

  boolean isBackedUp() {
    return !backedUp.isEmpty();
  }

  /** Whether {@link #trySend} can ever succeed with a body this long. */
  boolean fitsFrame(PeerState link, long bodyBytes) {
    return bodyBytes <= link.maxBodyBytes;
  }

  /** Sends a packet that fits a frame, unless it would have to wait. Allocates nothing. */
  boolean trySend(
      PeerState link,
      int type,
      int tag,
      long first,
      long second,
      Slab body,
      long fromByte,
      int bytes) {
    if (polling || !link.backlog.isEmpty()) {
      return false;
    }
    if (link.peer == rank) {
      queue(link, type, tag, first, second, body, fromByte, bytes);
      return true;
    }
    long offset = transport.claim(link.peer, Packet.HEADER_BYTES + bytes);
    if (offset == Transport.NO_ROOM) {
      return false;
    }
    MemorySegment frame = transport.claimedMemory();
    int sentType = Packet.SKIP;
    try {
      if (bytes > 0) {
        body.pack(fromByte, frame, offset + Packet.HEADER_BYTES, bytes, ByteOrder.nativeOrder());
      }
      sentType = type;
    } finally {
      // A claim must be committed even if the caller's memory turns out to be closed.
      Packet.writeHeader(frame, offset, sentType, tag, first, second);
      transport.commit();
    }
    if (Packet.isCounted(type)) {
      link.sent++;
    }
    return true;
  }

  /** Sends a packet now, or keeps a copy to send as soon as there is room. */
  void send(
      PeerState link,
      int type,
      int tag,
      long first,
      long second,
      Slab body,
      long fromByte,
      int bytes) {
    if (!fitsFrame(link, bytes)
        || !trySend(link, type, tag, first, second, body, fromByte, bytes)) {
      queue(link, type, tag, first, second, body, fromByte, bytes);
      if (!polling && link.peer != rank) {
        flushFrames(link);
      }
    }
  }

  void send(PeerState link, int type, int tag, long first, long second, Slab body) {
    send(link, type, tag, first, second, body, 0, (int) body.sizeBytes());
  }

  /** Takes what has arrived, then sends what is backed up. Returns the number of frames moved. */
  int poll(FrameHandler inbox) {
    polling = true;
    try {
      int frames = transport.poll(inbox);
      return backedUp.isEmpty() ? frames : frames + flush(inbox);
    } finally {
      polling = false;
    }
  }

  private PeerState connect(int peer) {
    boolean near = transport.hostOf(peer) == transport.hostOf(rank);
    int frameBytes = peer == rank ? SELF_FRAME_BYTES : transport.maxFrameBytes(peer);
    PeerState link =
        new PeerState(peer, frameBytes, near ? tuning.eagerBytes() : 4 * tuning.eagerBytes());
    links[peer] = link;
    open.add(link);
    return link;
  }

  private void queue(
      PeerState link,
      int type,
      int tag,
      long first,
      long second,
      Slab body,
      long fromByte,
      int bytes) {
    byte[] packet = new byte[Packet.HEADER_BYTES + bytes];
    MemorySegment memory = MemorySegment.ofArray(packet);
    Packet.writeHeader(memory, 0, type, tag, first, second);
    body.pack(fromByte, memory, Packet.HEADER_BYTES, bytes, ByteOrder.nativeOrder());
    if (link.backlog.isEmpty() && !backedUp.contains(link)) {
      backedUp.add(link);
    }
    link.backlog.add(packet);
    link.packetsQueued++;
    if (Packet.isCounted(type)) {
      link.sent++;
    }
  }

  private int flush(FrameHandler inbox) {
    int frames = 0;
    // By index, since delivering to this rank can queue more packets.
    for (int i = 0; i < backedUp.size(); i++) {
      PeerState link = backedUp.get(i);
      frames += link.peer == rank ? deliverToSelf(link, inbox) : flushFrames(link);
    }
    backedUp.removeIf(link -> link.backlog.isEmpty());
    return frames;
  }

  private int deliverToSelf(PeerState link, FrameHandler inbox) {
    int frames = 0;
    for (byte[] packet; (packet = link.backlog.poll()) != null; frames++) {
      link.packetsFlushed++;
      inbox.onFrame(rank, MemorySegment.ofArray(packet), 0, packet.length);
    }
    return frames;
  }

  private int flushFrames(PeerState link) {
    int frames = 0;
    for (byte[] packet; (packet = link.backlog.peek()) != null; frames++) {
      boolean whole = fitsFrame(link, packet.length - Packet.HEADER_BYTES);
      int headerBytes = whole ? 0 : Packet.HEADER_BYTES;
      int bytes =
          whole
              ? packet.length
              : Math.min(link.maxBodyBytes, packet.length - link.backlogSentBytes);
      long offset = transport.claim(link.peer, headerBytes + bytes);
      if (offset == Transport.NO_ROOM) {
        break;
      }
      MemorySegment frame = transport.claimedMemory();
      if (!whole) {
        Packet.writeHeader(frame, offset, Packet.PART, 0, packet.length, 0);
      }
      MemorySegment.copy(
          packet, link.backlogSentBytes, frame, JAVA_BYTE, offset + headerBytes, bytes);
      transport.commit();
      link.backlogSentBytes += bytes;
      if (link.backlogSentBytes == packet.length) {
        link.backlog.remove();
        link.backlogSentBytes = 0;
        link.packetsFlushed++;
      }
    }
    return frames;
  }
}
