package io.hyperslab.aeron.rank;

import io.hyperslab.aeron.cluster.Heartbeats;
import io.hyperslab.aeron.host.Board;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.Presence;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import io.hyperslab.aeron.trace.Recorder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A rank's daemon thread, which works whether or not the rank makes calls. It opens streams, hears
 * of failures, watches the host's other processes and keeps in touch with the other hosts.
 */
final class Housekeeper {
  private static final long BUSY_PAUSE_NANOS = 500_000;
  private static final long IDLE_PAUSE_NANOS = 10_000_000;

  /** Streams open in bursts, so it stays alert for this long after each. */
  private static final long ALERT_NANOS = 50_000_000;

  private static final long PROBE_INTERVAL_NANOS = 200_000_000;

  private final Membership member;
  private final Failure failure;
  private final Outbox outbox;
  private final @Nullable Recorder recorder;
  private final List<Integer> neighbours;
  private final HostDirectory directory;
  private final Duration limit;
  private final Thread thread;
  private final long startNanos = System.nanoTime();
  private long busyNanos = startNanos;
  private long probedNanos = startNanos;
  private boolean failureRecorded;
  private volatile boolean leaving;

  Housekeeper(Membership member, Failure failure, @Nullable Recorder recorder) throws IOException {
    Routes routes = member.routes();
    this.member = member;
    this.failure = failure;
    this.recorder = recorder;
    this.neighbours = routes.roster().ranksOf(routes.host());
    this.directory = routes.station().directory();
    this.limit = Joining.livenessLimit();
    this.thread = Thread.ofPlatform().name("hyperslab-housekeeper").daemon().unstarted(this::run);
    this.outbox = new Outbox(routes, this::wake, failure::raiseHere);
    thread.start();
  }

  Outbox outbox() {
    return outbox;
  }

  private void wake() {
    LockSupport.unpark(thread);
  }

  /**
   * Returns once every rank of the job has come here too, which shows that all frames have arrived;
   * or once the job has failed and the other hosts have been told.
   */
  void leave() {
    failure.post(Board.State.LEFT);
    leaving = true;
    wake();
    Threads.join(thread);
  }

  private void run() {
    while (true) {
      try {
        if (turn()) {
          return;
        }
      } catch (IOException | RuntimeException | Error e) {
        boolean failedBefore = failure.message() != null;
        failure.raiseHere("its transport failed: " + e);
        if (failedBefore) {
          return;
        }
      }
      boolean alert = System.nanoTime() - busyNanos < ALERT_NANOS;
      LockSupport.parkNanos(alert ? BUSY_PAUSE_NANOS : IDLE_PAUSE_NANOS);
    }
  }

  /** Does what is due, and returns whether the rank may now go. */
  private boolean turn() throws IOException {
    long now = System.nanoTime();
    boolean mayGo = leaving;
    failure.refresh();
    if (failure.message() == null) {
      boolean opening = outbox.open(member.client().aeron());
      member.client().turn();
      if (opening || mayGo) {
        busyNanos = now;
      }
    }
    if (now - probedNanos > PROBE_INTERVAL_NANOS) {
      probedNanos = now;
      probeProcesses(now);
    }
    String message = failure.message();
    if (message != null && !failureRecorded) {
      failureRecorded = true;
      failure.raise(message); // Carries it from one board to the other.
      if (recorder != null) {
        recorder.failure(message);
      }
    }
    Heartbeats heartbeats = member.heartbeats();
    if (heartbeats != null) {
      return speakForHost(heartbeats, message, mayGo);
    }
    return mayGo && (message != null || isOver());
  }

  private boolean speakForHost(Heartbeats heartbeats, @Nullable String message, boolean mayGo)
      throws IOException {
    if (message != null) {
      heartbeats.fail(message);
    } else if (mayGo && haveNeighboursLeft()) {
      heartbeats.finish();
    }
    String news = heartbeats.turn();
    if (news != null) {
      failure.raise(news);
    } else if (heartbeats.haveAllFinished()) {
      member.board().release();
    }
    return mayGo && heartbeats.mayStop();
  }

  private boolean isOver() {
    return member.routes().roster().hosts() == 1
        ? haveNeighboursLeft()
        : member.board().isReleased();
  }

  private boolean haveNeighboursLeft() {
    for (int slot = 0; slot < neighbours.size(); slot++) {
      if (member.board().stateOf(slot) != Board.State.LEFT) {
        return false;
      }
    }
    return true;
  }

  /** The driver's process watches the host's ranks, and they watch it. */
  private void probeProcesses(long now) throws IOException {
    if (member.driver() == null) {
      if (!Presence.isHeld(directory.owner()) && !isOver()) {
        boolean launched = Setting.LAUNCHER.text().isPresent();
        failure.raise(launched ? "the launcher has died" : died(neighbours.getFirst()));
        directory.delete();
      }
      return;
    }
    for (int slot = 1; slot < neighbours.size(); slot++) {
      int rank = neighbours.get(slot);
      Path presence = directory.presenceOf(rank);
      if (!Files.exists(presence)) {
        if (now - startNanos > limit.toNanos()) {
          failure.raise("rank " + rank + " never finished joining the job");
        }
      } else if (!Presence.isHeld(presence) && member.board().stateOf(slot) != Board.State.LEFT) {
        failure.raise(died(rank));
      }
    }
  }

  private static String died(int rank) {
    return "rank " + rank + " died without leaving the job";
  }
}
