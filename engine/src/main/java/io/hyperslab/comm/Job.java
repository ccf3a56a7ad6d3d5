package io.hyperslab.comm;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.linux.SystemCall;
import io.hyperslab.internal.process.StopSignal;
import io.hyperslab.internal.ranks.memory.LoanedMemory;
import io.hyperslab.internal.ranks.memory.ProcessMemory;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Collective;
import io.hyperslab.internal.ranks.message.Endpoint;
import io.hyperslab.internal.ranks.message.MessageLimits;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.threads.ThreadJob;
import io.hyperslab.internal.ranks.transport.Transport;
import io.hyperslab.internal.ranks.transport.TransportProvider;
import io.hyperslab.pack.Primitive;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One rank's membership of a job, from {@link #join} to {@link #close}. */
public final class Job implements AutoCloseable {
  /** The rank that a thread of {@link Ranks} runs, which the threads that it starts share. */
  private static final ThreadLocal<AtomicReference<@Nullable Job>> THREAD_RANK =
      new InheritableThreadLocal<>();

  private static @Nullable Job processRank;

  private final Endpoint endpoint;
  private final Communicator world;
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile @Nullable StopSignal stop;

  Job(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.world = new Communicator(RankGroup.world(endpoint), true);
  }

  /**
   * Joins the job that started this program: {@code hyperslab run}, Slurm, {@code mpiexec} or
   * {@link Ranks}. A program started in any other way gets a job of one rank. It also links the
   * native calls and rehearses a message, so that the first transfer need not. Collective.
   *
   * @throws IllegalStateException if this process is in a job that it has not closed
   */
  public static Job join() throws IOException {
    AtomicReference<@Nullable Job> inherited = THREAD_RANK.get();
    Job job = inherited == null ? null : inherited.get();
    return job != null ? job : joinAsProcess();
  }

  /** Returns the communicator of all the job's ranks. Local. */
  public Communicator world() {
    return world;
  }

  /**
   * Tells whether any rank's process has been asked to stop by SIGTERM, as Slurm does at a job's
   * time limit. From the first call until this job is closed, that signal no longer ends the
   * process: the program should save its work and return. Collective on {@link #world}, so that all
   * ranks stop at the same step.
   */
  public boolean stopRequested() throws IOException {
    StopSignal signal = stop;
    if (signal == null && !closing.get()) {
      signal = new StopSignal();
      stop = signal;
    }
    long heard = signal != null && signal.isReceived() ? 1 : 0;
    return world.allReduceWord(Collective.STOP, 0, heard, Primitive.INT64, Operator.MAX) != 0;
  }

  /**
   * Waits until every rank closes too, then frees the job's memory and threads. Collective. Leaving
   * while another rank waits for this one fails the job. A second call does nothing.
   *
   * @throws io.hyperslab.JobFailedException if the job has failed, after freeing everything
   */
  @Override
  public void close() throws IOException {
    if (closing.getAndSet(true)) {
      return;
    }
    try (StopSignal _ = stop;
        Closeable _ = endpoint::close) {
      try (Caller _ = endpoint.enterQuietly()) {
        endpoint.checkBeforeLeaving();
      }
      endpoint.finishStartedCalls(world.group);
      world.barrier(Collective.LEAVE);
      try (Caller _ = endpoint.enterQuietly()) {
        endpoint.checkAfterLeaving();
        endpoint.requireAlive("Job.close");
      }
    }
  }

  /** A rank with no peers. */
  static Endpoint alone() {
    return new Endpoint(
        new ThreadJob(1).transport(0),
        new LoanedMemory(new LoanedMemory.Loans()),
        MessageLimits.fromProperties());
  }

  /** Runs a program as this rank, which {@link #join} returns meanwhile. */
  void run(Ranks.Program program) throws Exception {
    AtomicReference<@Nullable Job> rank = new AtomicReference<>(this);
    THREAD_RANK.set(rank);
    try {
      program.run(world);
    } finally {
      rank.set(null);
      THREAD_RANK.remove();
    }
  }

  private void rehearse() {
    try {
      Rehearsal.run(endpoint);
    } catch (JobFailedException _) {
      // The program's first call reports it, and the job can then be closed.
    }
  }

  private static synchronized Job joinAsProcess() throws IOException {
    if (processRank != null && !processRank.endpoint.isClosed()) {
      throw new IllegalStateException("this process has already joined its job");
    }
    MessageLimits tuning = MessageLimits.fromProperties();
    SystemCall.linkAhead();
    // Looking to the end opens every jar now, which the first file's search for formats would do.
    List<TransportProvider> providers = new ArrayList<>();
    ServiceLoader.load(TransportProvider.class).forEach(providers::add);
    for (TransportProvider provider : providers) {
      Transport transport = provider.join().orElse(null);
      if (transport != null) {
        processRank = new Job(new Endpoint(transport, new ProcessMemory(transport), tuning));
        processRank.rehearse();
        return processRank;
      }
    }
    return new Job(alone());
  }
}
