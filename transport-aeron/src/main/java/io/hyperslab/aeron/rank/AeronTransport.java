package io.hyperslab.aeron.rank;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.cluster.JobSlot;
import io.hyperslab.aeron.cluster.Roster;
import io.hyperslab.aeron.cluster.Station;
import io.hyperslab.aeron.host.HostDriver;
import io.hyperslab.aeron.host.Presence;
import io.hyperslab.aeron.host.Resources;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import io.hyperslab.aeron.trace.Recorder;
import io.hyperslab.internal.ranks.transport.FrameHandler;
import io.hyperslab.internal.ranks.transport.SharedSpace;
import io.hyperslab.internal.ranks.transport.TraceSink;
import io.hyperslab.internal.ranks.transport.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Optional;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** One rank's end of a job of processes. */
final class AeronTransport implements Transport {
  private static final int MOST_DRIVER_TURNS = 32;
  private static final int MOST_RANKS_CONNECTED_AHEAD = 16;

  private final Routes routes;
  private final Failure failure;
  private final Resources resources;
  private final Housekeeper housekeeper;
  private final Inbox inbox;
  private final Outbox outbox;
  private final Optional<TraceSink> trace;
  private final boolean networked;
  private final boolean maySpin;

  /** This process's own driver, if frames pass through it. */
  private final @Nullable HostDriver networkDriver;

  private final Thread exitHook = new Thread(this::onExit, "hyperslab-exit");
  private boolean closed;

  private AeronTransport(
      Membership member, Failure failure, Resources resources, @Nullable Recorder recorder)
      throws IOException {
    this.routes = member.routes();
    this.failure = failure;
    this.resources = resources;
    this.housekeeper = new Housekeeper(member, failure, recorder);
    this.inbox = member.client().inbox();
    this.outbox = housekeeper.outbox();
    this.trace = Optional.ofNullable(recorder);
    Roster roster = routes.roster();
    this.networked = roster.hosts() > 1;
    this.networkDriver = networked ? member.driver() : null;
    boolean driverNeedsCore = networked && roster.ranksOf(routes.host()).size() > 1;
    this.maySpin =
        roster.ranksOnMachineOf(routes.host()) + (driverNeedsCore ? 1 : 0)
            <= Runtime.getRuntime().availableProcessors();
    // Every reduction uses these streams, so the first need not wait for them to open.
    for (int axis = 1;
        !networked && axis < Math.min(roster.size(), MOST_RANKS_CONNECTED_AHEAD);
        axis *= 2) {
      if ((routes.rank() ^ axis) < roster.size()) {
        outbox.request(routes.rank() ^ axis);
      }
    }
  }

  static AeronTransport join(JobSlot placement) throws IOException {
    HostDriver.requireJvmFlag();
    Failure failure = new Failure(placement.rank());
    Resources resources = new Resources();
    boolean interrupted = Thread.interrupted(); // It would close every file that we open.
    try {
      Optional<String> folder = Setting.TRACE.text();
      Recorder recorder =
          folder.isEmpty()
              ? null
              : resources.add(
                  new Recorder(Path.of(folder.get()), placement.rank(), placement.size()));
      Membership member = new Joining(placement, failure, resources).join();
      AeronTransport transport = new AeronTransport(member, failure, resources, recorder);
      if (Setting.LAUNCHER.text().isEmpty()) {
        Runtime.getRuntime().addShutdownHook(transport.exitHook);
      }
      return transport;
    } catch (IOException | RuntimeException e) {
      failure.raise(String.valueOf(e.getMessage()));
      CloseHelper.quietClose(resources);
      throw e;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Does a launcher's duties where there is none. Other threads may be polling: unmap nothing. */
  private void onExit() {
    boolean ownsDirectory = routes.roster().ranksOf(routes.host()).getFirst() == rank();
    if (Threads.isJvmExitingOnSignal()) {
      // A hook of the program's may hold the JVM while it saves. If not, the others see a death.
      if (ownsDirectory) {
        routes.station().directory().deleteOnExit();
      }
      return;
    }
    fail("rank " + rank() + " exited without leaving the job");
    housekeeper.leave();
    if (ownsDirectory) {
      routes.station().directory().delete();
    }
  }

  @Override
  public int rank() {
    return routes.rank();
  }

  @Override
  public int size() {
    return routes.roster().size();
  }

  @Override
  public int hostOf(int rank) {
    return routes.roster().hostOf(rank);
  }

  @Override
  public int maxFrameBytes(int rank) {
    return routes.maxFrameBytes(rank);
  }

  @Override
  public long claim(int rank, int lengthBytes) {
    return closed || failure.message() != null ? NO_ROOM : outbox.claim(rank, lengthBytes);
  }

  @Override
  public MemorySegment claimedMemory() {
    return outbox.claimedMemory();
  }

  @Override
  public void commit() {
    int receiver = outbox.commit();
    if (networkDriver != null && routes.isRemote(receiver)) {
      networkDriver.help();
    }
  }

  @Override
  public int poll(FrameHandler handler) {
    if (closed) {
      return 0;
    }
    int frames = inbox.poll(handler);
    if (frames == 0 && networked) {
      outbox.probe();
      if (networkDriver != null) {
        frames = helpAndPoll(networkDriver, handler);
      }
    }
    return frames;
  }

  /**
   * A turn of the driver sends only one datagram of a stream, and a caller that gets no frame may
   * go to sleep. So it either finishes the driver's work or hands that back.
   */
  private int helpAndPoll(HostDriver driver, FrameHandler handler) {
    for (int turn = 0; turn < MOST_DRIVER_TURNS; turn++) {
      boolean worked = driver.help();
      int frames = inbox.poll(handler);
      if (frames > 0 || !worked) {
        return frames;
      }
    }
    driver.handBack();
    return 0;
  }

  @Override
  public boolean maySpin() {
    return maySpin;
  }

  @Override
  public Optional<SharedSpace> sharedSpace() {
    Station station = routes.station();
    return Optional.of(
        new SharedSpace(station.directory().path(), station.budget().spareBytesPerRank()));
  }

  @Override
  public long processId(int rank) {
    return routes.isRemote(rank) ? 0 : routes.roster().processIdOf(rank);
  }

  @Override
  public void fail(String message) {
    failure.raise(message);
  }

  @Override
  public @Nullable String failure() {
    return failure.message();
  }

  @Override
  public Optional<TraceSink> trace() {
    return trace;
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    boolean failedBefore = failure.message() != null;
    boolean interrupted = false;
    try (resources) {
      housekeeper.leave();
      interrupted = Thread.interrupted();
      Threads.removeShutdownHook(exitHook);
      if (failure.message() != null && !Presence.isHeld(routes.station().directory().owner())) {
        routes.station().directory().delete();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    String message = failure.message();
    if (message != null && !failedBefore) {
      throw new JobFailedException(message);
    }
  }
}
