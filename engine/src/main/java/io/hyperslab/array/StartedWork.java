package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.storage.Lane;
import io.hyperslab.internal.storage.StartedTask;
import io.hyperslab.schema.Variable;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * A file's batches and commits in the background. They are the blocking calls, made in order by one
 * thread on the file's own communicator. The program's other calls on the file wait for them.
 */
final class StartedWork implements Closeable {
  private static final int MOST_QUEUED = 256;

  private record Queued(StartedTask task, long copiedBytes) {}

  private final Session session;
  private final Lane lane = new Lane();
  private final Deque<Queued> queued = new ArrayDeque<>();
  private long copiedBytes;

  /**
   * Started work changes no definition, so the variables of earlier requests serve later ones
   * without a wait.
   */
  private final Map<String, Variable> variables = new ConcurrentHashMap<>();

  /**
   * The buffers of finished batches, the latest first. New memory costs more than the copy into it,
   * and a program that runs ahead of the disk for a moment needs several.
   */
  private final Deque<Staging> spares = new ConcurrentLinkedDeque<>();

  /** Whether work has started since the ranks last told each other of failures. */
  private volatile boolean isUnshared;

  StartedWork(Session session) {
    this.session = session;
  }

  /** Starts a batch's requests, and takes over the staging that holds their copies. */
  ArrayFileRequest startBatch(Staging staging, Agreement.Step work) {
    return start(
        staging.sizeBytes(),
        () -> {
          try {
            work.run();
          } finally {
            staging.rewind();
            if (staging.hasBuffers()) {
              spares.addFirst(staging);
            }
          }
        });
  }

  /** Starts a commit, which is refused if earlier work fails that the program has not seen fail. */
  ArrayFileRequest startCommit(boolean toDisk, boolean hasIncompleteBatch) {
    List<StartedTask> earlier = lane.unsettled();
    return start(
        0,
        () ->
            session.commit(
                toDisk,
                () -> {
                  for (StartedTask task : earlier) {
                    Throwable cause = task.failure();
                    if (cause != null) {
                      throw notCommitted(cause);
                    }
                  }
                  if (hasIncompleteBatch) {
                    throw Commits.incompleteBatch(session);
                  }
                }));
  }

  private HyperslabException notCommitted(Throwable cause) {
    return new HyperslabException(
        "%s was not committed, because work that was started earlier failed: %s"
            .formatted(session.disk().path(), Causes.describe(cause)),
        cause);
  }

  private synchronized ArrayFileRequest start(long heldBytes, Agreement.Step work) {
    awaitRoom(0);
    isUnshared = true;
    StartedTask task =
        lane.start(
            () -> {
              work.run();
              return 0L;
            },
            null);
    queued.addLast(new Queued(task, heldBytes));
    copiedBytes += heldBytes;
    return new ArrayFileRequest(task);
  }

  /**
   * Waits until a batch may copy so much more, and returns the staging to go on with: for its first
   * copy a finished batch's, if there is one. Spare buffers give way to new ones at the limit.
   */
  Staging makeRoom(Staging own, long moreBytes) {
    awaitRoom(own.sizeBytes() + moreBytes);
    Staging spare = own.sizeBytes() == 0 ? spares.pollFirst() : null;
    if (spare != null) {
      own.release();
    }
    Staging staging = spare == null ? own : spare;
    if (staging.lacks(moreBytes)) {
      releaseSpares(session.disk().options().copyLimitBytes() - moreBytes);
    }
    return staging;
  }

  /** Frees spare buffers, the oldest first, while the file's batches hold more than this. */
  private void releaseSpares(long mostHeldBytes) {
    while (session.staged().heldBytes() > mostHeldBytes) {
      Staging oldest = spares.pollLast();
      if (oldest == null) {
        return;
      }
      oldest.release();
    }
  }

  /** Waits until so many more bytes of copies keep within the limit, or nothing is under way. */
  private synchronized void awaitRoom(long moreBytes) {
    long limitBytes = session.disk().options().copyLimitBytes();
    while (!queued.isEmpty()
        && (queued.getFirst().task.isComplete()
            || queued.size() >= MOST_QUEUED
            || (moreBytes > 0 && moreBytes > limitBytes - copiedBytes))) {
      Queued oldest = queued.removeFirst();
      oldest.task.awaitEnd();
      copiedBytes -= oldest.copiedBytes;
    }
  }

  /** Returns the file's variable of this path, if that is known without entering the file. */
  @Nullable Variable variable(String path) {
    return variables.get(path);
  }

  /** Notes a variable as the file has it now. */
  void remember(Variable own) {
    variables.put(own.path(), own);
  }

  /** Comes before a thread enters the file, which may change definitions if it is exclusive. */
  void admit(boolean exclusive) {
    if (!lane.isCurrent()) {
      lane.awaitIdle();
      if (exclusive) {
        variables.clear();
      }
    }
  }

  /** Throws a failure that the program has not seen; on all ranks if the call is collective. */
  void report(boolean collective) throws IOException {
    if (lane.isCurrent()) {
      return;
    }
    if (collective && isUnshared) {
      isUnshared = false;
      Agreement.all(session.ranks(), "started work", lane::report);
    } else {
      lane.report();
    }
  }

  /** Frees the thread and the buffers, and throws a failure that this rank has not seen. */
  @Override
  public void close() throws IOException {
    releaseSpares(0);
    try (lane) {
      lane.report();
    }
  }
}
