package io.hyperslab.aeron.cluster;

import io.hyperslab.HyperslabException;
import io.hyperslab.aeron.host.Network;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Token;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which ranks share a host, as the first exchange of a {@link Rendezvous} tells. Immutable. */
public final class Roster {
  private static final String MACHINE = "machine";
  private static final String LABEL = "label";
  private static final String ADDRESS = "address";
  private static final String PROCESS = "process";
  private static final String TOKEN = "token";

  private final Token token;
  private final int[] hostOfRank;
  private final long[] processIds;
  private final List<List<Integer>> ranksOfHost = new ArrayList<>();
  private final List<String> machineOfHost = new ArrayList<>();
  private final List<InetAddress> addressOfHost = new ArrayList<>();

  /** A job whose processes all share one host. */
  public Roster(long[] processIds) {
    this.token = Token.LOCAL;
    this.hostOfRank = new int[processIds.length];
    this.processIds = processIds.clone();
    List<Integer> ranks = new ArrayList<>();
    for (int rank = 0; rank < processIds.length; rank++) {
      ranks.add(rank);
    }
    ranksOfHost.add(List.copyOf(ranks));
    machineOfHost.add("localhost");
  }

  /** Numbers the hosts in the order of their lowest ranks, from each rank's introduction. */
  public Roster(List<Map<String, String>> introductions) throws IOException {
    token = Token.parse(entry(introductions.getFirst(), TOKEN));
    hostOfRank = new int[introductions.size()];
    processIds = new long[introductions.size()];
    Map<List<String>, Integer> hosts = new HashMap<>();
    for (int rank = 0; rank < hostOfRank.length; rank++) {
      Map<String, String> entries = introductions.get(rank);
      String machine = entry(entries, MACHINE);
      String address = entry(entries, ADDRESS);
      List<String> key = List.of(machine, address, entry(entries, LABEL));
      if (hosts.putIfAbsent(key, hosts.size()) == null) {
        ranksOfHost.add(new ArrayList<>());
        machineOfHost.add(machine);
        addressOfHost.add(InetAddress.ofLiteral(address));
      }
      hostOfRank[rank] = hosts.getOrDefault(key, 0);
      ranksOfHost.get(hostOfRank[rank]).add(rank);
      processIds[rank] = Long.parseLong(entry(entries, PROCESS));
    }
    ranksOfHost.replaceAll(List::copyOf);
    for (int host = 0; host < hosts(); host++) {
      if (addressOf(host).isLoopbackAddress() && hostsOnMachineOf(host) < hosts()) {
        throw new HyperslabException(
            ("the job spans several machines, but %s is bound to loopback; set %s to the network"
                    + " interface that they share")
                .formatted(describe(host), Setting.INTERFACE.variable()));
      }
    }
  }

  /** What this process tells the others; rank 0's token becomes the job's. */
  public static Map<String, String> introduction() throws IOException {
    String machine =
        Setting.isPortable()
            ? InetAddress.getLocalHost().getHostName()
            : Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).getFirst(); // Asks no DNS.
    return Map.of(
        MACHINE, machine,
        LABEL, Setting.HOST.text().orElse(""),
        ADDRESS, Network.chosenAddress().getHostAddress(),
        PROCESS, Long.toString(ProcessHandle.current().pid()),
        TOKEN, Token.random().text());
  }

  static String entry(Map<String, String> entries, String key) throws IOException {
    String value = entries.get(key);
    if (value == null) {
      throw new HyperslabException(
          "a rank gave no '" + key + "' on joining; all must run the same version of Hyperslab");
    }
    return value;
  }

  /** The job's secret. */
  public Token token() {
    return token;
  }

  /** The number of ranks. */
  public int size() {
    return hostOfRank.length;
  }

  /** The number of hosts. */
  public int hosts() {
    return ranksOfHost.size();
  }

  /** A rank's host. */
  public int hostOf(int rank) {
    return hostOfRank[rank];
  }

  /** A rank's process id on its own host. */
  public long processIdOf(int rank) {
    return processIds[rank];
  }

  /** A host's ranks in order. The first embeds the driver, unless a launcher does. */
  public List<Integer> ranksOf(int host) {
    return ranksOfHost.get(host);
  }

  /** The address that a host of a job with several binds. */
  public InetAddress addressOf(int host) {
    return addressOfHost.get(host);
  }

  /** How many hosts, this one included, share a host's cores and memory. */
  public int hostsOnMachineOf(int host) {
    return Collections.frequency(machineOfHost, machineOfHost.get(host));
  }

  /** How many ranks share a host's cores. */
  public int ranksOnMachineOf(int host) {
    int ranks = 0;
    for (int other = 0; other < hosts(); other++) {
      ranks += machineOfHost.get(other).equals(machineOfHost.get(host)) ? ranksOf(other).size() : 0;
    }
    return ranks;
  }

  /** Names a host in a message, by the rank that speaks for it. */
  public String describe(int host) {
    return "rank %d on %s (%s)"
        .formatted(
            ranksOf(host).getFirst(), machineOfHost.get(host), addressOf(host).getHostAddress());
  }
}
