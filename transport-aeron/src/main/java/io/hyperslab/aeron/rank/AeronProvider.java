package io.hyperslab.aeron.rank;

import io.hyperslab.aeron.cluster.JobSlot;
import io.hyperslab.aeron.host.Setting;
import io.hyperslab.aeron.trace.Recorder;
import io.hyperslab.internal.ranks.transport.TraceSink;
import io.hyperslab.internal.ranks.transport.Transport;
import io.hyperslab.internal.ranks.transport.TransportProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Joins the job of the launcher, Slurm, {@code mpiexec} or whatever set the plain variables. */
public final class AeronProvider implements TransportProvider {
  private static final AtomicBoolean JOINED = new AtomicBoolean();

  /** For {@link java.util.ServiceLoader}. */
  public AeronProvider() {}

  @Override
  public Optional<Transport> join() throws IOException {
    Optional<JobSlot> placement = JobSlot.ofThisProcess();
    if (placement.isEmpty() || (placement.get().size() == 1 && Setting.TRACE.text().isEmpty())) {
      return Optional.empty();
    }
    if (JOINED.getAndSet(true)) {
      throw new IllegalStateException(
          "a process joins its job once; keep the Job open for as long as the ranks work together");
    }
    return Optional.of(AeronTransport.join(placement.get()));
  }

  @Override
  public Optional<TraceSink> traceThread(int rank, int size) throws IOException {
    Optional<String> folder = Setting.TRACE.text();
    // In a job of processes, the files belong to the processes.
    if (folder.isEmpty()
        || JOINED.get()
        || JobSlot.ofThisProcess().filter(placement -> placement.size() > 1).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(new Recorder(Path.of(folder.get()), rank, size));
  }
}
