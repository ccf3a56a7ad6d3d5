package io.hyperslab.aeron.rank;

import static io.aeron.logbuffer.FrameDescriptor.FRAME_ALIGNMENT;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Publication;
import io.aeron.exceptions.RegistrationException;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.protocol.DataHeaderFlyweight;
import io.hyperslab.internal.ranks.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * This rank's publications, one for each receiver, opened on first use. One thread at a time sends;
 * the housekeeper opens, so that a sender never waits for the driver.
 *
 * <p>The reserved value in Aeron's header of a frame counts the bytes of padding at its end.
 */
final class Outbox {
  private static final int OPEN_ATTEMPTS = 4;

  /** How long after its last frame a stream over the network is probed. */
  private static final long PROBE_NANOS = 2_000_000;

  private static final class Link {
    final int receiver;
    final boolean local;
    final BufferClaim claim = new BufferClaim();
    final TermViews terms = new TermViews();
    volatile @Nullable ExclusivePublication publication;
    long registration = Aeron.NULL_VALUE;
    int attempts;
    long seenPosition;
    long probedPosition;

    Link(int receiver, boolean local) {
      this.receiver = receiver;
      this.local = local;
    }

    /**
     * What makes the next frame end with a cache line. Aeron aligns frames to half a line, and one
     * that starts there would make every short frame after it cross between cores in two trips.
     */
    int paddingBytes(ExclusivePublication stream, int lengthBytes) {
      int endByte =
          stream.termOffset()
              + BitUtil.align(DataHeaderFlyweight.HEADER_LENGTH + lengthBytes, FRAME_ALIGNMENT);
      int paddingBytes = -endByte & (BitUtil.CACHE_LINE_LENGTH - 1);
      return local && lengthBytes + paddingBytes <= stream.maxPayloadLength() ? paddingBytes : 0;
    }
  }

  private final Routes routes;
  private final Runnable wakeHousekeeper;
  private final Consumer<String> onFailure;
  private final @Nullable Link[] links;
  private final List<Link> remoteLinks = new ArrayList<>();
  private final Queue<Link> opening = new ConcurrentLinkedQueue<>();
  private Link claimed = new Link(-1, false);
  private long probeNanos = System.nanoTime();

  Outbox(Routes routes, Runnable wakeHousekeeper, Consumer<String> onFailure) {
    this.routes = routes;
    this.wakeHousekeeper = wakeHousekeeper;
    this.onFailure = onFailure;
    this.links = new Link[routes.roster().size()];
  }

  long claim(int receiver, int lengthBytes) {
    Link link = links[receiver];
    if (link == null) {
      link = newLink(receiver);
    }
    ExclusivePublication publication = link.publication;
    if (publication == null) {
      return Transport.NO_ROOM;
    }
    long result;
    int paddingBytes;
    do {
      paddingBytes = link.paddingBytes(publication, lengthBytes);
      result = publication.tryClaim(lengthBytes + paddingBytes, link.claim);
    } while (result == Publication.ADMIN_ACTION);
    if (result < 0) {
      if (result == Publication.CLOSED || result == Publication.MAX_POSITION_EXCEEDED) {
        onFailure.accept(
            "the stream to rank " + receiver + " has ended: " + Publication.errorString(result));
      }
      return Transport.NO_ROOM;
    }
    if (paddingBytes > 0) {
      link.claim.reservedValue(paddingBytes);
    }
    if (claimed.receiver != receiver) {
      claimed = link;
    }
    return link.terms.select(link.claim.buffer(), DataHeaderFlyweight.HEADER_LENGTH);
  }

  /** Starts to open the stream to a receiver that has none yet. */
  void request(int receiver) {
    newLink(receiver);
  }

  private Link newLink(int receiver) {
    Link link = new Link(receiver, !routes.isRemote(receiver));
    links[receiver] = link;
    if (routes.isRemote(receiver)) {
      remoteLinks.add(link);
    }
    opening.add(link);
    wakeHousekeeper.run();
    return link;
  }

  MemorySegment claimedMemory() {
    return claimed.terms.current();
  }

  /** Sends the claimed frame, and returns its receiver. */
  int commit() {
    claimed.claim.commit();
    return claimed.receiver;
  }

  /**
   * Follows the last frame of each stream that has fallen quiet with an empty one. A receiver sees
   * a loss only when something later arrives, and Aeron's own heartbeat takes 100 ms.
   */
  void probe() {
    long now = System.nanoTime();
    if (now - probeNanos < PROBE_NANOS) {
      return;
    }
    probeNanos = now;
    for (int i = 0; i < remoteLinks.size(); i++) {
      Link link = remoteLinks.get(i);
      ExclusivePublication publication = link.publication;
      long position = publication == null ? 0 : publication.position();
      if (publication != null
          && position == link.seenPosition
          && position > link.probedPosition
          && publication.tryClaim(0, link.claim) > 0) {
        link.claim.commit();
        link.probedPosition = publication.position();
      }
      link.seenPosition = position;
    }
  }

  /** On the housekeeper's thread: advances the publications asked for; true while any remains. */
  boolean open(Aeron aeron) {
    if (!opening.isEmpty()) {
      opening.removeIf(link -> open(aeron, link));
    }
    return !opening.isEmpty();
  }

  private boolean open(Aeron aeron, Link link) {
    if (link.registration == Aeron.NULL_VALUE) {
      link.registration =
          aeron.asyncAddExclusivePublication(
              routes.channelTo(link.receiver), routes.roster().token().streamOf(link.receiver));
    }
    try {
      link.publication = aeron.getExclusivePublication(link.registration);
    } catch (RegistrationException e) {
      // An interrupt may have struck a rank that was turning the driver.
      if (++link.attempts == OPEN_ATTEMPTS) {
        throw e;
      }
      link.registration = Aeron.NULL_VALUE;
    }
    return link.publication != null;
  }
}
