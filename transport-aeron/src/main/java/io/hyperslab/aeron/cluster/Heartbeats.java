package io.hyperslab.aeron.cluster;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.chronicle.FailureNotice;
import io.hyperslab.aeron.host.Resources;
import io.hyperslab.aeron.host.Threads;
import io.hyperslab.aeron.host.Token;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the hosts of a job tell each other that they live, have finished or have failed. These are
 * plain datagrams, repeated until answered, so they pass however full the ranks' streams are. For
 * one thread at a time.
 *
 * <pre>
 * 16 bytes token | int host | byte state | byte the receiver's state as last heard | failure notice
 * </pre>
 */
public final class Heartbeats implements AutoCloseable {
  private static final byte RUNNING = 0;
  private static final byte FINISHED = 1;
  private static final byte FAILED = 2;
  private static final int HEADER_BYTES = 22;
  private static final long INTERVAL_NANOS = 250_000_000;
  private static final long REPEAT_NANOS = 10_000_000;

  /** How long news is repeated to a host that does not answer. */
  private static final long LINGER_NANOS = 1_000_000_000;

  private static final class Peer {
    final int host;
    final DatagramChannel channel;
    long heardNanos = System.nanoTime();
    long toldNanos = heardNanos - INTERVAL_NANOS;
    byte state = RUNNING;
    byte knows = RUNNING;
    boolean gone;

    Peer(int host, DatagramChannel channel) {
      this.host = host;
      this.channel = channel;
    }
  }

  private final Roster roster;
  private final int host;
  private final Duration limit;
  private final Resources sockets = new Resources();
  private final DatagramChannel inbox;
  private final Map<Integer, Peer> peers = new LinkedHashMap<>();
  private final ByteBuffer packet = ByteBuffer.allocateDirect(1 << 16);
  private byte state = RUNNING;
  private byte[] notice = {};
  private long settledNanos;

  /** Binds this host's port; a host that is silent for {@code limit} is taken for dead. */
  public Heartbeats(Roster roster, int host, Duration limit) throws IOException {
    this.roster = roster;
    this.host = host;
    this.limit = limit;
    this.inbox = bind();
  }

  private DatagramChannel bind() throws IOException {
    InetAddress address = roster.addressOf(host);
    DatagramChannel channel =
        sockets.add(
            DatagramChannel.open(
                address instanceof Inet4Address
                    ? StandardProtocolFamily.INET
                    : StandardProtocolFamily.INET6));
    channel.bind(new InetSocketAddress(address, 0)).configureBlocking(false);
    return channel;
  }

  /** The port that the other hosts must send to. */
  public int port() {
    return inbox.socket().getLocalPort();
  }

  /** Starts to expect the other hosts. */
  public void connect(List<Station> stations) throws IOException {
    for (int other = 0; other < stations.size(); other++) {
      if (other != host) {
        // Only a connected socket hears that a port has closed, which finds a dead process at once.
        DatagramChannel channel = bind();
        try {
          channel.connect(
              new InetSocketAddress(roster.addressOf(other), stations.get(other).heartbeatPort()));
        } catch (IOException e) {
          throw new JobFailedException(
              "%s cannot reach %s: %s"
                  .formatted(roster.describe(host), roster.describe(other), e.getMessage()),
              e);
        }
        peers.put(other, new Peer(other, channel));
      }
    }
  }

  /** From now on, says that every rank of this host has left. */
  public void finish() {
    if (state == RUNNING) {
      state = FINISHED;
    }
  }

  /**
   * From now on, says that the job has failed. Chronicle cannot load in a JVM that is exiting, so
   * an empty notice stands for that.
   */
  public void fail(String message) {
    if (state != FAILED) {
      state = FAILED;
      notice = Threads.isJvmExiting() ? new byte[0] : FailureNotice.encode(message);
      settledNanos = 0;
    }
  }

  /** Whether every rank of every host has left, so that no frame is still needed. */
  public boolean haveAllFinished() {
    return state == FINISHED && peers.values().stream().allMatch(peer -> peer.state == FINISHED);
  }

  /** Whether the job is over, and the others know it or have had their chance to hear. */
  public boolean mayStop() {
    if (state != FAILED && !haveAllFinished()) {
      return false;
    }
    if (settledNanos == 0) {
      settledNanos = System.nanoTime();
    }
    return System.nanoTime() - settledNanos > LINGER_NANOS
        || peers.values().stream().allMatch(peer -> peer.gone || isInformed(peer));
  }

  private boolean isInformed(Peer peer) {
    return peer.knows == state || peer.state == FAILED;
  }

  /** Sends what is due and reads what has come; returns a failure, if this turn found one. */
  public @Nullable String turn() throws IOException {
    long now = System.nanoTime();
    for (Peer peer : peers.values()) {
      if (now - peer.toldNanos >= (isInformed(peer) ? INTERVAL_NANOS : REPEAT_NANOS)) {
        tell(peer);
      }
    }
    // Read after sending: a host's last words explain its closed port.
    String failure = listen();
    if (failure != null || state == FAILED || haveAllFinished()) {
      return failure;
    }
    for (Peer peer : peers.values()) {
      // A host stops only after it has heard that every other has finished.
      if (state == FINISHED && peer.state == FINISHED) {
        continue;
      }
      if (peer.gone) {
        return roster.describe(peer.host) + " has died, or a firewall rejects the job's datagrams";
      }
      if (now - peer.heardNanos > limit.toNanos()) {
        return "%s has been silent for %d s: its host is down or cut off from %s"
            .formatted(roster.describe(peer.host), limit.toSeconds(), roster.describe(host));
      }
    }
    return null;
  }

  private void tell(Peer peer) {
    peer.toldNanos = System.nanoTime();
    packet.clear().putLong(roster.token().high()).putLong(roster.token().low());
    packet.putInt(host).put(state).put(peer.state).put(notice).flip();
    try {
      peer.channel.write(packet);
    } catch (IOException e) {
      // Any other refusal may pass, and counts as silence.
      peer.gone |= e instanceof PortUnreachableException;
    }
  }

  private @Nullable String listen() throws IOException {
    String failure = null;
    // Bounded, so that a flood cannot hold up the rank's other housekeeping.
    for (int left = 1024 + 4 * peers.size(); left > 0; left--) {
      if (inbox.receive(packet.clear()) == null) {
        break;
      }
      if (packet.flip().remaining() < HEADER_BYTES
          || !new Token(packet.getLong(), packet.getLong()).equals(roster.token())) {
        continue;
      }
      Peer peer = peers.get(packet.getInt());
      byte theirs = packet.get();
      byte ours = packet.get();
      if (peer == null || theirs < RUNNING || theirs > FAILED || ours < RUNNING || ours > state) {
        continue;
      }
      peer.heardNanos = System.nanoTime();
      peer.knows = (byte) Math.max(peer.knows, ours);
      if (theirs > peer.state) {
        peer.state = theirs;
        byte[] theirNotice = new byte[packet.remaining()];
        packet.get(theirNotice);
        tell(peer);
        if (theirs == FAILED && state != FAILED && failure == null) {
          failure = explain(peer, theirNotice);
        }
      }
    }
    return failure;
  }

  private String explain(Peer peer, byte[] theirNotice) {
    return theirNotice.length == 0
        ? "rank " + roster.ranksOf(peer.host).getFirst() + " exited without leaving the job"
        : FailureNotice.decode(theirNotice).orElse(roster.describe(peer.host) + " has failed");
  }

  @Override
  public void close() throws IOException {
    sockets.close();
  }
}
