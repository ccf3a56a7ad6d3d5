package io.hyperslab.aeron.launch;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Board;
import io.hyperslab.aeron.host.Budget;
import io.hyperslab.aeron.host.HostDirectory;
import io.hyperslab.aeron.host.HostDriver;
import io.hyperslab.aeron.host.Presence;
import io.hyperslab.aeron.host.Resources;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.host.Threads;
import io.hyperslab.aeron.trace.TraceFormat;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/** One run of a job: its directory, driver and processes, none of which outlives it. */
public final class Launch {
  /** How long the other ranks have to hear of a death and tidy up, before they are killed. */
  private static final int DEFAULT_GRACE_SECONDS = 10;

  private static final long PATIENCE_SECONDS = 10;
  private static final long LOOK_INTERVAL_MILLIS = 100;
  private static final int SIGNAL_STATUS_BASE = 128;
  private static final int MOST_SIGNAL = 64;

  private final Command command;
  private final long graceNanos;
  private final Resources resources = new Resources();
  private final List<Process> processes = new ArrayList<>();
  private final List<Thread> relays = new ArrayList<>();
  private final BlockingQueue<Integer> exits = new LinkedBlockingQueue<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile boolean stopped;

  /** Whether the job's first failure was a death that the launcher saw. */
  private boolean deathCameFirst;

  private Launch(Command command) throws IOException {
    this.command = command;
    this.graceNanos =
        TimeUnit.SECONDS.toNanos(Setting.GRACE_SECONDS.number(0, DEFAULT_GRACE_SECONDS));
  }

  /** Runs the job to its end. */
  public static void run(Command command) throws IOException {
    HostDriver.requireJvmFlag();
    if (command.trace() != null) {
      TraceFormat.prepare(command.trace(), 0);
    }
    Launch launch = new Launch(command);
    Thread hook = new Thread(() -> CloseHelper.quietClose(launch::passSignalOn), "hyperslab-exit");
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      launch.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("the job was interrupted, and its ranks were killed", e);
    } finally {
      launch.ended.countDown();
      launch.stop();
      Threads.removeShutdownHook(hook);
    }
  }

  private void run() throws IOException, InterruptedException {
    HostDirectory directory;
    Board board;
    synchronized (this) {
      directory = HostDirectory.create();
      resources.onClose(directory::delete);
      resources.onClose(Presence.hold(directory.owner()));
      int ranks = command.ranks();
      // Refuses a job that cannot fit before any process starts.
      Budget budget =
          command.mode() == Command.Mode.UDP
              ? Budget.of(directory, ranks, 1, ranks - 1)
              : Budget.of(directory, 1, command.processes(), 0);
      Board.create(directory, ranks + 1);
      startRanks(directory); // First, so that their JVMs start while the driver does.
      board = resources.add(Board.open(directory, ranks));

      if (command.mode() == Command.Mode.IPC) {
        resources.onClose(HostDriver.local(directory, budget, ranks, board::fail));
        board.ready(budget, processes.stream().mapToLong(Process::pid).toArray());
      }
    }
    if (!supervise(board)) {
      throw new JobFailedException(explain(directory, board));
    }
  }

  private void startRanks(HostDirectory directory) throws IOException {
    String mainClasses = command.program();
    String compiled = "";
    if (mainClasses.endsWith(".java")) {
      Path classes = directory.path().resolve("classes");
      String classPath = RankJvm.join(command.classPath(), Command.launchersClassPath());
      mainClasses =
          String.join(
              ",",
              SourceProgram.compile(
                  Path.of(mainClasses), classPath, command.jvmOptions(), classes));
      compiled = classes.toString();
    }
    RankJvm jvm = RankJvm.of(command, compiled);
    for (int rank = 0; rank < command.processes() && !stopped; rank++) {
      Process process =
          new ProcessBuilder(command.line(rank, directory, jvm, mainClasses))
              .redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.PIPE)
              .redirectOutput(Redirect.INHERIT)
              .redirectError(jvm.warns() ? Redirect.PIPE : Redirect.INHERIT)
              .start();
      processes.add(process);
      process.getOutputStream().close();
      if (jvm.warns()) {
        relays.add(ErrorRelay.start(process));
      }
      int exited = rank;
      var _ = process.onExit().thenRun(() -> exits.add(exited));
    }
  }

  /** Waits for the ranks, and returns whether all of them ended well. */
  private boolean supervise(Board board) throws InterruptedException {
    boolean succeeded = true;
    int neverJoined = -1;
    long graceEndNanos = 0;
    for (int running = processes.size(); running > 0; ) {
      Integer rank = exits.poll(LOOK_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
      String death = null;
      if (rank != null) {
        running--;
        int status = processes.get(rank).exitValue();
        // A rank whose own shutdown hook let it finish still has the signal's status.
        if (status != 0 && !(stopped && board.stateOf(rank) == Board.State.LEFT)) {
          death = describeExit(rank, status);
        } else if (board.stateOf(rank) == Board.State.JOINED) {
          death = "rank " + rank + " exited without leaving the job";
        } else if (board.stateOf(rank) == Board.State.STARTING) {
          neverJoined = rank;
        }
      }
      if (death == null && neverJoined >= 0 && hasAnyJoined(board)) {
        death = "rank " + neverJoined + " exited without joining the job";
      }
      if (death != null) {
        succeeded = false;
        deathCameFirst |= board.fail(death);
        graceEndNanos = graceEndNanos == 0 ? System.nanoTime() + graceNanos : graceEndNanos;
      }
      if (running > 0 && graceEndNanos != 0 && System.nanoTime() - graceEndNanos > 0) {
        return false;
      }
    }
    return succeeded;
  }

  private boolean hasAnyJoined(Board board) {
    return IntStream.range(0, command.ranks())
        .anyMatch(rank -> board.stateOf(rank) != Board.State.STARTING);
  }

  private String describeExit(int rank, int status) {
    int signal = status - SIGNAL_STATUS_BASE;
    return signal > 0 && signal <= MOST_SIGNAL
        ? command.describe(rank) + " was killed by signal " + signal
        : command.describe(rank) + " exited with status " + status;
  }

  /** A rank that throws leaves the job first, and the others report that: prefer its exception. */
  private String explain(HostDirectory directory, Board board) throws IOException {
    for (int rank = 0; rank < command.ranks() && !deathCameFirst; rank++) {
      if (Files.exists(directory.exceptionOf(rank))) {
        return new String(Files.readAllBytes(directory.exceptionOf(rank)), StandardCharsets.UTF_8);
      }
    }
    return Objects.requireNonNullElse(board.failure(), "the launcher was told to stop");
  }

  /** The JVM is exiting: asks the ranks to stop too, and gives them the time to save their work. */
  private void passSignalOn() throws IOException, InterruptedException {
    synchronized (this) {
      stopped = true;
      processes.forEach(process -> process.toHandle().destroy());
    }
    if (!ended.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      System.err.println("hyperslab: waiting for the ranks to stop; SIGKILL ends them at once");
      ended.await();
    }
    stop();
  }

  private synchronized void stop() throws IOException {
    stopped = true;
    for (Process process : processes) {
      if (process.isAlive()) {
        List<ProcessHandle> children = process.descendants().toList();
        process.toHandle().destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
      }
    }
    for (Process process : processes) {
      process.onExit().join();
    }
    // A rank's own child may hold the pipe open, so the wait for its last words is bounded.
    long deadlineNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
    while (relays.stream().anyMatch(Thread::isAlive) && System.nanoTime() - deadlineNanos < 0) {
      Threads.pause(200_000);
    }
    resources.close();
  }
}
