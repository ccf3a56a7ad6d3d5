package io.hyperslab.aeron.cluster;

import io.hyperslab.aeron.host.Budget;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/**
 * What a host has set up, as the second exchange of a {@link Rendezvous} tells. A job on one host
 * has no ports, and they are 0.
 *
 * @param mtuBytes the longest datagram that the host takes
 */
public record Station(
    HostDirectory directory, Budget budget, int mtuBytes, int dataPort, int heartbeatPort) {
  /** Reads what {@link #entries} wrote. */
  public static Station of(Map<String, String> entries) throws IOException {
    return new Station(
        new HostDirectory(Path.of(Roster.entry(entries, "directory"))),
        new Budget(number(entries, "term"), Long.parseLong(Roster.entry(entries, "spare"))),
        number(entries, "mtu"),
        number(entries, "data"),
        number(entries, "heartbeat"));
  }

  private static int number(Map<String, String> entries, String key) throws IOException {
    return Setting.parse(key, Roster.entry(entries, key), 0);
  }

  /** The station as entries of an exchange. */
  public Map<String, String> entries() {
    return Map.of(
        "directory", directory.path().toString(),
        "term", Integer.toString(budget.termBytes()),
        "spare", Long.toString(budget.spareBytesPerRank()),
        "mtu", Integer.toString(mtuBytes),
        "data", Integer.toString(dataPort),
        "heartbeat", Integer.toString(heartbeatPort));
  }
}
