package io.hyperslab.aeron.launch;

import io.hyperslab.HyperslabException;
import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Board;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.Presence;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import io.hyperslab.comm.Ranks;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The main class of a JVM that the launcher starts. It runs the user's program, passes on its
 * exception, and ends the JVM if the launcher dies. This JVM is the launcher's own: nothing else in
 * the library ever exits one.
 */
public final class RankProcess {
  private static final long WATCH_INTERVAL_NANOS = 200_000_000;
  private static final int MOST_CAUSES = 16;

  private RankProcess() {}

  /**
   * Takes the classes that may hold the main method, joined by commas; the number of ranks that are
   * threads, or 0; and then the program's arguments.
   */
  public static void main(String[] args) throws IOException {
    VectorModule.load();
    HostDirectory directory = new HostDirectory(Path.of(Setting.LAUNCHER.text().orElseThrow()));
    Thread.ofPlatform().name("hyperslab-orphan-watch").daemon().start(() -> watch(directory));
    // If the program ends first because it heard of the launcher's death, still tidy up.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> tidyIfOrphaned(directory)));
    try {
      MainMethod main = MainMethod.in(args[0]);
      int threads = Integer.parseInt(args[1]);
      String[] arguments = Arrays.copyOfRange(args, 2, args.length);
      if (threads == 0) {
        main.invoke(arguments);
      } else {
        runAsThreads(directory, threads, main, arguments);
      }
    } catch (Throwable thrown) {
      try {
        report(directory, Setting.RANK.number(0, 0), thrown);
      } finally {
        System.exit(1);
      }
    }
  }

  private static void runAsThreads(
      HostDirectory directory, int threads, MainMethod main, String[] arguments)
      throws IOException {
    Ranks.threads(threads)
        .run(world -> {
          try {
            main.invoke(arguments);
          } catch (ReflectiveOperationException | Error e) {
            throw new JobFailedException(report(directory, world.rank(), e), e);
          }
        });
  }

  private static void watch(HostDirectory directory) {
    while (!tidyIfOrphaned(directory)) {
      Threads.pause(WATCH_INTERVAL_NANOS);
    }
    Runtime.getRuntime().halt(1);
  }

  private static boolean tidyIfOrphaned(HostDirectory directory) {
    try {
      if (Presence.isHeld(directory.owner())) {
        return false;
      }
    } catch (IOException | OutOfMemoryError e) {
      return false; // Out of descriptors or heap, say: look again later.
    }
    directory.delete();
    return true;
  }

  /** Tells the launcher and the other ranks, and returns the message. */
  private static String report(HostDirectory directory, int rank, Throwable caught)
      throws IOException {
    Throwable thrown =
        caught instanceof InvocationTargetException && caught.getCause() != null
            ? caught.getCause()
            : caught;
    if (Boolean.getBoolean("hyperslab.stack.traces")) {
      thrown.printStackTrace(System.err);
    }
    List<Throwable> chain =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MOST_CAUSES).toList();
    String message = describe(rank, thrown, chain.getLast());
    // A rank that only heard of another's failure has nothing to add.
    if (chain.stream().noneMatch(JobFailedException.class::isInstance)) {
      Files.write(directory.exceptionOf(rank), message.getBytes(StandardCharsets.UTF_8));
    }
    try (Board board = Board.open(directory, rank)) {
      board.fail(message);
    }
    return message;
  }

  private static String describe(int rank, Throwable thrown, Throwable root) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof HyperslabException) {
      return message.startsWith("rank ") ? message : "rank " + rank + ": " + message;
    }
    String cause = thrown.toString().contains(root.toString()) ? "" : ", caused by " + root;
    // The program's own line says more than the library's or the JDK's.
    String place =
        Arrays.stream(root.getStackTrace())
            .filter(frame -> frame.getModuleName() == null)
            .filter(frame -> !frame.getClassName().startsWith("io.hyperslab."))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
    return "rank " + rank + " threw " + thrown + cause + place;
  }
}
