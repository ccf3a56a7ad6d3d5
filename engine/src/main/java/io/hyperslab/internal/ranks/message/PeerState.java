package io.hyperslab.internal.ranks.message;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What a rank keeps about one peer, from their first packet on. */
final class PeerState {
  final int peer;
  final int maxBodyBytes;
  final int eagerBytes;

  /** Whole packets that found no room, oldest first, and how much of the first has gone. */
  final ArrayDeque<byte[]> backlog = new ArrayDeque<>(1);

  int backlogSentBytes;
  long packetsQueued;
  long packetsFlushed;

  /** Packets that {@link Packet#isCounted}. */
  long sent;

  long received;

  /** Messages that no receive has matched yet, oldest first. */
  @Nullable Arrival firstArrival;

  @Nullable Arrival lastArrival;
  long unmatchedBytes;

  /** Whether we asked the peer to offer its messages and keep them, and whether it asked us. */
  boolean throttling;

  boolean throttled;

  /** The parts so far of a long packet. */
  byte @Nullable [] assembly;

  int assembledBytes;
  long assemblyTotalBytes;

  PeerState(int peer, int maxFrameBytes, int eagerBytes) {
    this.peer = peer;
    this.maxBodyBytes = maxFrameBytes - Packet.HEADER_BYTES;
    this.eagerBytes = eagerBytes;
  }
}
