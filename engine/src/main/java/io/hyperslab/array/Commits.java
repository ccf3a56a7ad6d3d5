package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.internal.ranks.vote.Vote;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Commits a writable file, and decides whether closing does. The caller excludes other threads. */
final class Commits {
  private static final int CHANGED = Session.FIRST_FREE_FLAG;
  private static final int FAILED = CHANGED << 1;
  private static final int ABORTED = CHANGED << 2;

  private final Session session;
  private volatile boolean changed;
  private volatile @Nullable Exception failure;
  private volatile @Nullable Exception failedCommit;
  private boolean durable;

  Commits(Session session) {
    this.session = session;
  }

  /** Notes that there is something to commit. Any thread may call. */
  void noteChange() {
    changed = true;
  }

  /** Notes that a change has failed, so that closing does not commit. Any thread may call. */
  void noteFailure(Throwable cause) {
    failure = cause instanceof Exception e ? e : new HyperslabException(cause.toString(), cause);
  }

  /** Collective. A started commit brings a check of how things stood when it was started. */
  void commit(boolean toDisk, Agreement.@Nullable Step check) throws IOException {
    DiskFile disk = session.disk();
    session.settle(true);
    Vote vote = session.begin(toDisk ? "sync" : "commit");
    try {
      session.requireWritable();
      if (check != null) {
        check.run();
      } else if (session.hasUnwrittenBatch()) {
        throw incompleteBatch(session);
      }
      flush(toDisk);
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    vote.cast();
    durable |= toDisk;
    if (vote.has(Session.GROWS)) {
      session.growTogether(session.unsharedGrowth(), false);
    }
    try {
      disk.names().recall();
      var stages = new StageRunner(disk, "commit");
      session.requireWritable().commit(durable, stages);
      session.run(stages);
      disk.storage().noteLength();
      disk.publish(durable);
    } catch (IOException | RuntimeException e) {
      failedCommit = e;
      throw e;
    }
    changed = false;
    failure = null;
  }

  private void flush(boolean toDisk) throws IOException {
    requireSound();
    session.flushChunks();
    try {
      session.disk().storage().requireIntact();
      if (durable || toDisk) {
        session.disk().storage().force();
      } else {
        session.disk().storage().flushForPeers();
      }
    } catch (IOException e) {
      failedCommit = e;
      throw e;
    }
  }

  /** Notes that rank 0 stopped part-way through changing the file. */
  void noteBreak(Exception cause) {
    failedCommit = cause;
  }

  /**
   * Refuses to go on after a failed commit. The kernel may have dropped the data and would report
   * success next, and rank 0 may have taken space that the others would give to new data.
   */
  void requireSound() throws HyperslabException {
    Exception cause = failedCommit;
    if (cause != null) {
      throw new HyperslabException(
          "an earlier commit of %s failed, so reopen it: %s"
              .formatted(session.disk().path(), Causes.describe(cause)),
          cause);
    }
  }

  static IllegalStateException incompleteBatch(Session session) {
    return new IllegalStateException(
        "a batch on "
            + session.disk().path()
            + " is incomplete; call complete, completeAll, startAll or cancel");
  }

  /** Commits or drops what is uncommitted, and trims the file. Collective if it is writable. */
  void finish(boolean abort) throws IOException {
    boolean pending = !abort && session.hasPendingBatch();
    DiskFile disk = session.disk();
    if (disk.isWritable()) {
      int mine = (changed ? CHANGED : 0) | (failure != null || pending ? FAILED : 0);
      Vote vote = session.begin("close").raise(mine | (abort ? ABORTED : 0));
      try {
        disk.requireLock(); // Trimming would cut off the other writer's records.
      } catch (IOException e) {
        vote.fail(e);
      }
      vote.cast();
      boolean onCommitOnly = disk.options().has(Choice.PUBLISH_ON_COMMIT);
      if (vote.has(CHANGED) && !vote.has(FAILED | ABORTED) && !onCommitOnly) {
        commit(false, null);
      } else if (vote.has(CHANGED) || !disk.isPublished()) {
        boolean expected = abort || onCommitOnly || pending;
        boolean aborted = vote.has(ABORTED);
        Cleanup.all(
            () -> reportLoss(expected, aborted), this::undo, this::drop, () -> report(pending));
        return;
      }
      trim(session.requireWritable());
      if (durable) {
        Agreement.onRoot(disk.ranks(), "close", disk.storage()::force);
      }
    }
    report(pending);
  }

  private void trim(Editor editor) throws IOException {
    var stages = new StageRunner(session.disk(), "close");
    editor.trim(stages);
    stages.run();
  }

  private void report(boolean pending) {
    if (pending) {
      throw incompleteBatch(session);
    }
  }

  private void reportLoss(boolean expected, boolean aborted) throws HyperslabException {
    if (expected) {
      return;
    }
    String lost =
        session.disk().path() + " was closed without committing its latest changes, because ";
    Exception cause = failure;
    if (cause != null) {
      throw new HyperslabException(lost + "a call failed: " + Causes.describe(cause), cause);
    }
    throw new HyperslabException(
        lost + (aborted ? "another rank aborted" : "a call failed on another rank"));
  }

  private void undo() throws IOException {
    if (session.disk().isPublished()) {
      var stages = new StageRunner(session.disk(), "close");
      session.requireWritable().abort(stages);
      stages.run();
    }
  }

  /** Opening a file to write is what trims its uncommitted tail. */
  private void drop() throws IOException {
    session.disk().revert();
    if (session.disk().isPublished()) {
      trim(Opening.contents(session.driver(), session.disk()).editor().orElseThrow());
    }
  }
}
