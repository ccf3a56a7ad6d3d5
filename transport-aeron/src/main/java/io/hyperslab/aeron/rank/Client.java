package io.hyperslab.aeron.rank;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.Subscription;
import io.hyperslab.aeron.cluster.Rendezvous;
import io.hyperslab.aeron.cluster.Roster;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.HostDriver;
import io.hyperslab.aeron.host.Network;
import io.hyperslab.aeron.host.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A rank's connection to its host's driver, subscribed to what the other ranks send it. */
final class Client implements AutoCloseable {
  private static final long PAUSE_NANOS = 200_000;

  private final Aeron aeron;
  private final Inbox inbox;
  private final int dataPort;

  /** Connects and subscribes; {@code check} ends the wait for a driver that has gone. */
  Client(HostDirectory directory, Roster roster, int rank, Failure failure, Rendezvous.Check check)
      throws IOException {
    inbox = new Inbox(roster.token(), failure::raiseHere);
    AtomicBoolean connecting = new AtomicBoolean(true);
    try {
      aeron =
          Aeron.connect(
              new Aeron.Context()
                  .aeronDirectoryName(directory.aeron().toString())
                  .useConductorAgentInvoker(true)
                  .preTouchMappedMemory(Routes.pretouches(roster))
                  .driverTimeoutMs(TimeUnit.NANOSECONDS.toMillis(HostDriver.NEVER_NANOS))
                  .resourceLingerDurationNs(HostDriver.NEVER_NANOS)
                  .epochClock(
                      () -> connecting.get() ? checkedTime(check) : System.currentTimeMillis())
                  .availableImageHandler(inbox::add)
                  // The default handler would exit the JVM.
                  .errorHandler(error -> failure.raiseHere("its transport failed: " + error)));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    connecting.set(false);
    try {
      int stream = roster.token().streamOf(rank);
      subscribe(CommonContext.IPC_CHANNEL, stream, check);
      dataPort = roster.hosts() == 1 ? 0 : listen(roster, rank, stream, check);
    } catch (IOException | RuntimeException e) {
      aeron.close();
      throw e;
    }
  }

  /** Aeron reads the clock on each turn of its wait for a driver, which has no other way out. */
  private static long checkedTime(Rendezvous.Check check) {
    try {
      check.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return System.currentTimeMillis();
  }

  private int listen(Roster roster, int rank, int stream, Rendezvous.Check check)
      throws IOException {
    // The tag lets every rank of the host share the port that the system chose for the first.
    String channel =
        "aeron:udp?tags=1|sparse="
            + !Routes.pretouches(roster)
            + "|endpoint="
            + Network.endpoint(roster.addressOf(roster.hostOf(rank)), 0);
    Subscription subscription = subscribe(channel, stream, check);
    String endpoint;
    while ((endpoint = subscription.resolvedEndpoint()) == null) {
      pause(check);
    }
    return Integer.parseInt(endpoint.substring(endpoint.lastIndexOf(':') + 1));
  }

  private Subscription subscribe(String channel, int stream, Rendezvous.Check check)
      throws IOException {
    long registration = aeron.asyncAddSubscription(channel, stream);
    Subscription subscription;
    while ((subscription = aeron.getSubscription(registration)) == null) {
      pause(check);
    }
    return subscription;
  }

  private void pause(Rendezvous.Check check) throws IOException {
    check.run();
    Threads.pause(PAUSE_NANOS);
    turn();
  }

  /** Handles the driver's news. */
  void turn() {
    aeron.conductorAgentInvoker().invoke();
  }

  Aeron aeron() {
    return aeron;
  }

  Inbox inbox() {
    return inbox;
  }

  /** The host's UDP port, or 0. */
  int dataPort() {
    return dataPort;
  }

  @Override
  public void close() {
    aeron.close();
  }
}
