package io.hyperslab.aeron.rank;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.cluster.Heartbeats;
import io.hyperslab.aeron.cluster.JobSlot;
import io.hyperslab.aeron.cluster.Rendezvous;
import io.hyperslab.aeron.cluster.Roster;
import io.hyperslab.aeron.cluster.Station;
import io.hyperslab.aeron.host.Board;
import io.hyperslab.aeron.host.Budget;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.HostDriver;
import io.hyperslab.aeron.host.Network;
import io.hyperslab.aeron.host.Presence;
import io.hyperslab.aeron.host.Resources;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps by which a process becomes a rank. All that it opens goes to the given resources. */
final class Joining {
  private static final int DEFAULT_JOIN_SECONDS = 300;
  private static final int DEFAULT_LIVENESS_SECONDS = 60;
  private static final long PAUSE_NANOS = 1_000_000;

  private final JobSlot placement;
  private final int rank;
  private final Failure failure;
  private final Resources resources;
  private @Nullable HostDirectory driverDirectory;
  private @Nullable Board board;
  private @Nullable Client client;
  private @Nullable HostDriver driver;
  private @Nullable Heartbeats heartbeats;

  Joining(JobSlot placement, Failure failure, Resources resources) {
    this.placement = placement;
    this.rank = placement.rank();
    this.failure = failure;
    this.resources = resources;
  }

  /** How long a host may be silent. */
  static Duration livenessLimit() throws IOException {
    return Duration.ofSeconds(Setting.LIVENESS_SECONDS.number(1, DEFAULT_LIVENESS_SECONDS));
  }

  Membership join() throws IOException {
    Optional<String> launcher = Setting.LAUNCHER.text();
    Optional<String> folder = Setting.JOB_DIR.text();
    if (launcher.isEmpty()) {
      if (folder.isEmpty() && placement.jobName().isEmpty()) {
        throw new HyperslabException(
            "set %s to a folder that every rank sees and no other running job uses"
                .formatted(Setting.JOB_DIR.variable()));
      }
      return meet(Path.of(folder.orElse(".")), DEFAULT_JOIN_SECONDS);
    }
    HostDirectory directory = new HostDirectory(Path.of(launcher.get()));
    Board launcherBoard = openBoard(directory, rank);
    // The launcher knows whether a late rank lives, so there is no need for a limit.
    return folder.isPresent()
        ? meet(Path.of(folder.get()), Integer.MAX_VALUE)
        : useLaunchersDriver(directory, launcherBoard);
  }

  private Membership useLaunchersDriver(HostDirectory directory, Board shared) throws IOException {
    driverDirectory = directory;
    while (shared.budget().isEmpty()) {
      check();
      Threads.pause(PAUSE_NANOS);
    }
    long[] processIds = new long[placement.size()];
    Arrays.setAll(processIds, shared::processIdOf);
    Roster roster = new Roster(processIds);
    Station station = new Station(directory, shared.budget().orElseThrow(), 0, 0, 0);
    Routes routes = new Routes(rank, roster, List.of(station));
    return new Membership(routes, shared, connect(directory, roster), null, null);
  }

  private Membership meet(Path folder, int defaultSeconds) throws IOException {
    Duration limit = Duration.ofSeconds(Setting.JOIN_SECONDS.number(1, defaultSeconds));
    Rendezvous rendezvous = new Rendezvous(folder, placement, limit, this::check);
    Map<String, String> entries;
    try {
      entries = Roster.introduction();
    } catch (IOException e) {
      entries = Rendezvous.refuse(e);
    }
    Roster roster = new Roster(rendezvous.exchange(entries));
    List<Integer> neighbours = roster.ranksOf(roster.hostOf(rank));
    try {
      entries = neighbours.getFirst() == rank ? setUpHost(roster).entries() : Map.of();
    } catch (IOException e) {
      entries = Rendezvous.refuse(e);
    }
    List<Map<String, String>> answers = rendezvous.exchange(entries);
    resources.onClose(rendezvous); // After a refusal the files stay, for slower ranks to read.
    rendezvous.adjourn();
    List<Station> stations = new ArrayList<>();
    for (int host = 0; host < roster.hosts(); host++) {
      stations.add(Station.of(answers.get(roster.ranksOf(host).getFirst())));
    }
    Routes routes = new Routes(rank, roster, stations);
    if (heartbeats != null) {
      heartbeats.connect(stations);
    }
    if (board != null && client != null) {
      return new Membership(routes, board, client, driver, heartbeats);
    }
    HostDirectory directory = routes.station().directory();
    driverDirectory = directory;
    try {
      resources.onClose(Presence.hold(directory.presenceOf(rank)));
    } catch (NoSuchFileException e) {
      throw new JobFailedException(
          ("rank %d cannot see %s: either %s has ended, or the two share a host name but not that"
                  + " folder and need different values of %s")
              .formatted(
                  rank, directory.path(), roster.describe(routes.host()), Setting.HOST.variable()),
          e);
    }
    Board shared = openBoard(directory, neighbours.indexOf(rank));
    return new Membership(routes, shared, connect(directory, roster), null, null);
  }

  private Station setUpHost(Roster roster) throws IOException {
    int host = roster.hostOf(rank);
    int localRanks = roster.ranksOf(host).size();
    HostDirectory directory = HostDirectory.create();
    resources.onClose(directory::delete);
    resources.onClose(Presence.hold(directory.owner()));
    Budget budget =
        Budget.of(directory, roster.hostsOnMachineOf(host), localRanks, roster.size() - localRanks);
    Board.create(directory, localRanks);
    board = openBoard(directory, 0);
    if (roster.hosts() == 1) {
      driver = resources.add(HostDriver.local(directory, budget, localRanks, failure::raiseHere));
      client = connect(directory, roster);
      return new Station(directory, budget, 0, 0, 0);
    }
    Network network = Network.at(roster.addressOf(host));
    driver =
        resources.add(
            HostDriver.networked(
                directory,
                budget,
                localRanks,
                roster.size(),
                network,
                roster.token(),
                failure::raiseHere));
    heartbeats = resources.add(new Heartbeats(roster, host, livenessLimit()));
    client = connect(directory, roster);
    return new Station(directory, budget, network.mtuBytes(), client.dataPort(), heartbeats.port());
  }

  private Board openBoard(HostDirectory directory, int slot) throws IOException {
    Board opened = resources.add(Board.open(directory, slot));
    opened.post(Board.State.JOINED);
    failure.watch(opened);
    return opened;
  }

  private Client connect(HostDirectory directory, Roster roster) throws IOException {
    try {
      return resources.add(new Client(directory, roster, rank, failure, this::check));
    } catch (RuntimeException e) {
      check();
      throw new HyperslabException("rank " + rank + " cannot connect to its driver: " + e, e);
    }
  }

  private void check() throws IOException {
    failure.check();
    if (driverDirectory != null && !Presence.isHeld(driverDirectory.owner())) {
      throw new JobFailedException("the process with rank " + rank + "'s media driver has died");
    }
  }
}
