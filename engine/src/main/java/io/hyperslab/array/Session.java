package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.ranks.trace.Span;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Causes;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** One rank's state of an open file: which threads may be inside, and whether close commits. */
final class Session {
  private static final int CHANGED = 1;
  private static final int FAILED = 2;
  private static final int ABORTED = 4;

  private volatile DiskFile disk;
  private final Driver driver;
  private volatile Container container;
  private final ReentrantReadWriteLock gate = new ReentrantReadWriteLock();
  private final Set<Batch> batches = ConcurrentHashMap.newKeySet();
  private final Staging.Meter staged = new Staging.Meter();
  private volatile boolean changed;
  private volatile @Nullable Exception failure;
  private @Nullable Exception failedCommit;
  private boolean durable;
  private boolean closed;

  Session(DiskFile disk, Driver driver, Container container) {
    this.disk = disk;
    this.driver = driver;
    this.container = container;
  }

  DiskFile disk() {
    return disk;
  }

  Container container() {
    return container;
  }

  Communicator ranks() {
    return disk.ranks();
  }

  /** Tells whether this file's format reads a hint. */
  boolean reads(String hintKey) {
    return driver.hintKeys().contains(hintKey);
  }

  /** Enters a call in the job's trace. */
  Span trace(String call, long bytes) {
    return Span.begin(ranks(), call, disk.path(), bytes);
  }

  Staging.Meter staged() {
    return staged;
  }

  /** Returns the batches that hold requests or buffers. */
  Set<Batch> batches() {
    return batches;
  }

  /** A change to the file. */
  @FunctionalInterface
  interface Edit {
    void apply(Editor editor) throws IOException;
  }

  /** Makes a change, and notes that there is something to commit unless the format refused it. */
  void edit(Edit edit) throws IOException {
    Editor editor = requireWritable();
    boolean refused = false;
    try {
      edit.apply(editor);
    } catch (UnsupportedFeatureException | IllegalArgumentException e) {
      refused = true;
      throw e;
    } finally {
      if (!refused) {
        changed = true;
      }
    }
  }

  /** Makes a collective change, once the ranks' arguments agree and pass the check. */
  void editTogether(String call, List<String> arguments, Agreement.Step check, Edit edit)
      throws IOException {
    exclusive(() -> {
      requireWritable();
      Agreement.requireSame(ranks(), call, arguments);
      // Equal arguments on equal catalogs: the check fails on every rank or none.
      check.run();
      if (!call.equals("extend")) {
        disk.recall(); // The variables may move.
      }
      try (Span _ = trace("ArrayFile." + call, 0)) {
        edit(edit);
      }
    });
  }

  Editor requireWritable() {
    Editor editor = container.editor().orElse(null);
    if (editor == null) {
      throw new IllegalStateException(
          disk.path() + " is open read-only; open it with FileOptions.writable()");
    }
    return editor;
  }

  /** Returns the file's own description of a node that may come from a schema or another file. */
  Node resolve(Node node) throws IOException {
    return node instanceof Variable variable ? variable(variable.path()) : group(node.path());
  }

  Optional<Node> find(String path) throws IOException {
    return container.find(Group.ROOT.resolve(path));
  }

  Dimension dimension(String path) throws IOException {
    return container
        .dimension(Group.ROOT.resolve(path))
        .orElseThrow(() -> missing("dimension", path));
  }

  Variable variable(String path) throws IOException {
    if (find(path).orElse(null) instanceof Variable found) {
      return found;
    }
    throw missing("variable", path);
  }

  Group group(String path) throws IOException {
    if (find(path).orElse(null) instanceof Group found) {
      return found;
    }
    throw missing("group", path);
  }

  IllegalArgumentException missing(String kind, String name) {
    return new IllegalArgumentException(disk.path() + " has no " + kind + " '" + name + "'");
  }

  /** Runs a call that other threads may run beside. */
  <T> T shared(Agreement.Task<T> call) throws IOException {
    return guarded(gate.readLock(), call);
  }

  /** Runs a call while no other thread is inside the file. */
  void exclusive(Agreement.Step call) throws IOException {
    guarded(
        gate.writeLock(),
        () -> {
          call.run();
          return this;
        });
  }

  private <T> T guarded(Lock lock, Agreement.Task<T> call) throws IOException {
    lock.lock();
    try {
      if (closed) {
        throw new IllegalStateException(disk.path() + " is closed");
      }
      return call.call();
    } catch (IOException | RuntimeException e) {
      failure = e;
      throw e;
    } catch (Error e) {
      failure = new HyperslabException(e.toString(), e);
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /** Collective. After a failure the reader still has the commit that it had. */
  void refresh() throws IOException {
    boolean superseded = disk.isSuperseded();
    if (!superseded && !disk.isWritable()) {
      container.refresh();
    }
    // Asking again catches a replacement that came while the ranks were opening the last.
    for (; superseded; superseded = disk.isSuperseded()) {
      DiskFile next = DiskFile.existing(ranks(), disk.path(), disk.options());
      try {
        container = Drivers.recognising(next).open(next);
      } catch (IOException | RuntimeException e) {
        Cleanup.after(e, next);
        throw e;
      }
      DiskFile old = disk;
      disk = next;
      old.close();
    }
  }

  /** Collective. */
  void commit(boolean toDisk) throws IOException {
    try (Span _ = trace(toDisk ? "ArrayFile.sync" : "ArrayFile.commit", 0)) {
      exclusive(() -> publish(toDisk));
    }
  }

  private void publish(boolean toDisk) throws IOException {
    Agreement.all(ranks(), toDisk ? "sync" : "commit", () -> flush(toDisk));
    try {
      disk.recall();
      requireWritable().commit(durable);
      disk.publish(durable);
    } catch (IOException | RuntimeException e) {
      failedCommit = e;
      throw e;
    }
    changed = false;
    failure = null;
  }

  private void flush(boolean toDisk) throws IOException {
    requireWritable();
    requireNoWritePending();
    // After a failed flush the kernel may have dropped the data, and would report success next.
    if (failedCommit != null) {
      throw new HyperslabException(
          "an earlier commit of %s failed, so reopen it: %s"
              .formatted(disk.path(), Causes.describe(failedCommit)),
          failedCommit);
    }
    durable |= toDisk;
    try {
      if (durable) {
        disk.storage().force();
      } else {
        disk.storage().flushForPeers();
      }
    } catch (IOException e) {
      failedCommit = e;
      throw e;
    }
  }

  private void requireNoWritePending() {
    for (Batch batch : batches) {
      if (batch.hasWrites()) {
        throw incompleteBatch();
      }
    }
  }

  private IllegalStateException incompleteBatch() {
    return new IllegalStateException(
        "a batch on " + disk.path() + " is incomplete; call complete, completeAll or cancel");
  }

  /** Closes the file, whatever happens. Collective if it is writable. */
  void close(boolean abort) throws IOException {
    gate.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        try (Span _ = trace("ArrayFile.close", 0)) {
          Cleanup.all(() -> finish(abort), this::cancelBatches, disk, ranks()::close);
        }
      }
    } finally {
      gate.writeLock().unlock();
    }
  }

  private void cancelBatches() {
    batches.forEach(Batch::cancel);
  }

  private void finish(boolean abort) throws IOException {
    boolean pending = !abort && !batches.isEmpty() && batches.stream().anyMatch(Batch::isPending);
    if (disk.isWritable()) {
      int mine = (changed ? CHANGED : 0) | (failure != null || pending ? FAILED : 0);
      int all = Agreement.union(ranks(), "close", mine | (abort ? ABORTED : 0));
      boolean onCommitOnly = disk.options().has(Choice.PUBLISH_ON_COMMIT);
      if (all == CHANGED && !onCommitOnly) {
        publish(false);
      } else if ((all & CHANGED) != 0 || !disk.isPublished()) {
        boolean expected = abort || onCommitOnly || pending;
        Cleanup.all(() -> reportLoss(expected, all), this::dropUncommitted, () -> report(pending));
        return;
      }
      requireWritable().trim();
      if (durable) {
        Agreement.onRoot(ranks(), "close", () -> disk.storage().force());
      }
    }
    report(pending);
  }

  private void report(boolean pending) {
    if (pending) {
      throw incompleteBatch();
    }
  }

  private void reportLoss(boolean expected, int all) throws HyperslabException {
    if (expected) {
      return;
    }
    String lost = disk.path() + " was closed without committing its latest changes, because ";
    Exception cause = failure;
    if (cause != null) {
      throw new HyperslabException(lost + "a call failed: " + Causes.describe(cause), cause);
    }
    throw new HyperslabException(
        lost + ((all & ABORTED) != 0 ? "another rank aborted" : "a call failed on another rank"));
  }

  /** Opening a file to write is what trims its uncommitted tail. */
  private void dropUncommitted() throws IOException {
    if (disk.isPublished()) {
      driver.open(disk).editor().orElseThrow().trim();
    }
  }
}
