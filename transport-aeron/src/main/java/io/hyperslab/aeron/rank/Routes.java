package io.hyperslab.aeron.rank;

import io.aeron.protocol.DataHeaderFlyweight;
import io.hyperslab.aeron.cluster.Roster;
import io.hyperslab.aeron.cluster.Station;
import io.hyperslab.aeron.host.Network;
import java.util.List;

/**
 * How one rank reaches each other: by IPC on its own host, and by UDP elsewhere.
 *
 * @param stations one for each host
 */
record Routes(int rank, Roster roster, List<Station> stations) {
  /**
   * Up to this size, hosts are few enough to pay for all their streams' pages when they connect.
   */
  private static final int MOST_RANKS_PRETOUCHED = 2;

  static boolean pretouches(Roster roster) {
    return roster.hosts() > 1 && roster.size() <= MOST_RANKS_PRETOUCHED;
  }

  int host() {
    return roster.hostOf(rank);
  }

  Station station() {
    return stations.get(host());
  }

  boolean isRemote(int other) {
    return roster.hostOf(other) != host();
  }

  int maxFrameBytes(int other) {
    return mtuBytes(other) - DataHeaderFlyweight.HEADER_LENGTH;
  }

  String channelTo(int other) {
    String common =
        "term-length="
            + termBytes(other)
            + "|mtu="
            + mtuBytes(other)
            + "|sparse="
            + !pretouches(roster)
            + "|session-id="
            + roster.token().sessionOf(rank);
    if (!isRemote(other)) {
      return "aeron:ipc?" + common;
    }
    // Without an interface, the sending socket would listen on every address.
    return "aeron:udp?"
        + common
        + "|endpoint="
        + Network.endpoint(roster.addressOf(roster.hostOf(other)), stationOf(other).dataPort())
        + "|interface="
        + Network.endpoint(roster.addressOf(host()), 0);
  }

  private Station stationOf(int other) {
    return stations.get(roster.hostOf(other));
  }

  private int termBytes(int other) {
    return Math.min(station().budget().termBytes(), stationOf(other).budget().termBytes());
  }

  private int mtuBytes(int other) {
    int linkBytes =
        isRemote(other)
            ? Math.min(station().mtuBytes(), stationOf(other).mtuBytes())
            : Network.MOST_MTU_BYTES;
    return Math.min(linkBytes, termBytes(other) / 8);
  }
}
