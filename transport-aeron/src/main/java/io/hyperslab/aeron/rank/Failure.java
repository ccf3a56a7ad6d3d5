package io.hyperslab.aeron.rank;

import io.hyperslab.JobFailedException;
import io.hyperslab.aeron.host.Board;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A rank's knowledge of the job's first failure, kept in step with its boards. Thread-safe. */
final class Failure {
  private final int rank;
  private final List<Board> boards = new CopyOnWriteArrayList<>();
  private volatile @Nullable String message;

  Failure(int rank) {
    this.rank = rank;
  }

  /** Adds the launcher's board or the host's. */
  void watch(Board board) {
    boards.add(board);
  }

  void post(Board.State state) {
    for (Board board : boards) {
      board.post(state);
    }
  }

  @Nullable String message() {
    return message;
  }

  /** Fails the job, unless it has failed already. */
  synchronized void raise(String reason) {
    refresh();
    String first = message == null ? reason : message;
    for (Board board : boards) {
      board.fail(first);
    }
    if (message == null) {
      message = first;
    }
  }

  /** Fails the job for something that went wrong in this rank's own transport. */
  void raiseHere(String problem) {
    raise("rank " + rank + ": " + problem);
  }

  /** Takes over what another process has posted. */
  synchronized void refresh() {
    for (int i = 0; i < boards.size() && message == null; i++) {
      message = boards.get(i).failure();
    }
  }

  void check() throws IOException {
    refresh();
    String reason = message;
    if (reason != null) {
      throw new JobFailedException(reason);
    }
  }
}
