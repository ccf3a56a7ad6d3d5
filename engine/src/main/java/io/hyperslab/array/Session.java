package io.hyperslab.array;

import static java.util.Objects.requireNonNull;

import io.hyperslab.UnsupportedFeatureException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.format.Container;
import io.hyperslab.internal.arrays.format.Driver;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.FirstWrites;
import io.hyperslab.internal.arrays.request.Growth;
import io.hyperslab.internal.arrays.request.LoneChunkWrites;
import io.hyperslab.internal.arrays.request.Reads;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.internal.arrays.span.ContainerView;
import io.hyperslab.internal.ranks.trace.Span;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** One rank's state of an open file: which threads may be inside, and the calls that change it. */
final class Session {
  /** In a vote, says that this rank needs variables grown, or has grown some alone. */
  static final int GROWS = 1;

  /** The lowest flag that a call may use for its own ends. */
  static final int FIRST_FREE_FLAG = 2;

  private final Driver driver;
  private final ReentrantReadWriteLock gate = new ReentrantReadWriteLock();
  private final Entry sharedEntry = new Entry(gate.readLock());
  private final Entry exclusiveEntry = new Entry(gate.writeLock());
  private final Set<Batch> batches = ConcurrentHashMap.newKeySet();
  private final Staging.Meter staged = new Staging.Meter();
  private final Requests requests = new Requests(this);
  private final Commits commits = new Commits(this);
  private final OwedFill owed = new OwedFill(this);
  private volatile DiskFile disk;
  private volatile Container container;
  private volatile Reads reads;
  private @Nullable ContainerView view;
  private @Nullable LoneChunkWrites loneChunks;
  private Growth unshared = new Growth();
  private volatile @Nullable StartedWork started;
  private volatile boolean redefined;
  private volatile boolean closed;

  /** A thread's stay inside the file. */
  record Entry(Lock lock) implements AutoCloseable {
    @Override
    public void close() {
      lock.unlock();
    }
  }

  /** Plans a change to the file. */
  @FunctionalInterface
  interface Edit {
    void plan(Editor editor, Stages stages) throws IOException;
  }

  Session(DiskFile disk, Driver driver, Container container) {
    this.disk = disk;
    this.driver = driver;
    this.container = container;
    reads = new Reads(disk, container.readLimits(), staged);
    promise();
  }

  DiskFile disk() {
    return disk;
  }

  Driver driver() {
    return driver;
  }

  Container container() {
    return container;
  }

  /** Puts a view in the place of what the format shows, before any other thread has the file. */
  void show(ContainerView shown) {
    container = shown;
    view = shown;
  }

  Communicator ranks() {
    return disk.ranks();
  }

  Requests requests() {
    return requests;
  }

  OwedFill owed() {
    return owed;
  }

  Reads reads() {
    return reads;
  }

  Staging.Meter staged() {
    return staged;
  }

  /** Returns the batches that hold requests or buffers. */
  Set<Batch> batches() {
    return batches;
  }

  boolean hasPendingBatch() {
    for (Batch batch : batches) {
      if (batch.isPending()) {
        return true;
      }
    }
    return false;
  }

  boolean hasUnwrittenBatch() {
    for (Batch batch : batches) {
      if (batch.hasWrites()) {
        return true;
      }
    }
    return false;
  }

  /** Returns the work in the background, or null if none was ever started. */
  @Nullable StartedWork started() {
    return started;
  }

  /** Returns the work in the background, in order to add to it. */
  synchronized StartedWork starting() {
    requireOpen();
    StartedWork work = started;
    if (work == null) {
      work = new StartedWork(this);
      started = work;
    }
    return work;
  }

  /** Deals with what earlier calls have left: failures in the background, and fill values. */
  void settle(boolean collective) throws IOException {
    StartedWork work = started;
    if (work != null) {
      work.report(collective);
    }
    owed.settle(collective);
  }

  /** Enters a call in the job's trace. */
  Span trace(String call, long bytes) {
    return Span.begin(ranks(), call, disk.path(), bytes);
  }

  void noteChange() {
    commits.noteChange();
  }

  void noteFailure(Throwable cause) {
    commits.noteFailure(cause);
  }

  /** Lets this thread in, beside others or alone, until it closes the entry. */
  Entry enter(boolean exclusive) {
    Entry entry = exclusive ? exclusiveEntry : sharedEntry;
    awaitStarted(exclusive);
    entry.lock.lock();
    if (closed) {
      entry.close();
      requireOpen();
    }
    return entry;
  }

  private void awaitStarted(boolean exclusive) {
    StartedWork work = started;
    if (work != null && gate.getReadHoldCount() == 0 && !gate.isWriteLockedByCurrentThread()) {
      work.admit(exclusive);
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException(disk.path() + " is closed");
    }
  }

  /** Answers a question beside other threads. A failure changes nothing. */
  <T> T shared(Agreement.Task<T> question) throws IOException {
    try (Entry _ = enter(false)) {
      return question.call();
    }
  }

  /** Makes changes while no other thread is inside. After a failure, closing does not commit. */
  void exclusive(Agreement.Step changes) throws IOException {
    try (Entry _ = enter(true)) {
      changes.run();
    } catch (IOException | RuntimeException | Error e) {
      noteFailure(e);
      throw e;
    }
  }

  /** Begins the first vote of a collective call, in which growth made alone comes to light. */
  Vote begin(String call) {
    return disk.vote().begin(call).raise(unshared.isEmpty() ? 0 : GROWS);
  }

  /** Plans a change, votes on it and on its arguments, and makes it. Collective. */
  void edit(String call, List<String> arguments, Edit edit) throws IOException {
    exclusive(() -> {
      try (Span _ = trace("ArrayFile." + call, 0)) {
        settle(true);
        var stages = new StageRunner(disk, call);
        Vote vote = begin(call).compare(Vote.hash(arguments));
        try {
          commits.requireSound();
          edit.plan(requireWritable(), stages);
        } catch (IOException | RuntimeException e) {
          vote.fail(e);
        }
        if (!vote.agrees()) {
          throw vote.dissent(arguments);
        }
        apply(vote, stages);
      }
    });
  }

  /** As {@link #edit}, for a change after which variables may lie elsewhere or have other names. */
  void redefine(String call, List<String> arguments, Edit edit) throws IOException {
    edit(
        call,
        arguments,
        (editor, stages) -> {
          redefined = true;
          flushChunks();
          stages.then(disk.names()::recall);
          edit.plan(editor, stages);
        });
  }

  /** Tells whether a path may ever have passed from one variable to another. */
  boolean hasRedefined() {
    return redefined;
  }

  /** Adds definitions, and makes the first writes to them. Collective. */
  void define(String call, FirstWrites.Planner planner) throws IOException {
    try (Entry _ = enter(true)) {
      var writes = new ArrayList<ArrayRequest>();
      Schema addition = addDefinitions(call, planner, writes);
      boolean anyFiltered = false;
      for (Variable variable : addition.variables()) {
        anyFiltered |= requireWritable().isFiltered(variable);
      }
      new DataCalls(this, writes, List.of(), new Staging(staged)).writeDefined(anyFiltered);
    } catch (IOException | RuntimeException | Error e) {
      noteFailure(e);
      throw e;
    }
  }

  /** Adds the definitions that a planner gives. Collective; the caller excludes other threads. */
  Schema addDefinitions(String call, FirstWrites.Planner planner, List<ArrayRequest> writes)
      throws IOException {
    try (Span _ = trace("ArrayFile.define", 0)) {
      settle(true);
      var stages = new StageRunner(disk, call);
      Vote vote = begin(call);
      Schema addition = null;
      try {
        commits.requireSound();
        addition = planner.plan(writes);
        vote.compare(ranks().size() == 1 ? 0 : Definitions.hash(addition));
        Editor editor = requireWritable();
        Definitions.requireAddable(addition, container);
        editor.define(addition, stages);
      } catch (IOException | RuntimeException e) {
        vote.fail(e);
      }
      if (!vote.agrees()) {
        throw vote.dissent(addition == null ? List.of() : Definitions.describe(addition));
      }
      disk.names().recall(); // The variables may move.
      apply(vote, stages);
      return requireNonNull(addition);
    }
  }

  private void apply(Vote vote, StageRunner stages) throws IOException {
    if (vote.has(GROWS)) {
      growTogether(unshared, false);
    }
    run(stages);
  }

  /** Runs a change's stages, and notes that there is something to commit unless they refused it. */
  void run(StageRunner stages) throws IOException {
    boolean refused = false;
    try {
      stages.run();
    } catch (UnsupportedFeatureException | IllegalArgumentException e) {
      refused = true;
      throw e;
    } finally {
      if (!refused) {
        noteChange();
      }
      Exception broken = stages.rootFailure();
      if (broken != null && !refused) {
        commits.noteBreak(broken);
      }
      if (stages.isUnfinished()) {
        owed.resume(stages);
      }
      promise();
    }
  }

  /** Lets storage and reads count on the length that the format will give the file. */
  private void promise() {
    Editor editor = container.editor().orElse(null);
    if (editor != null) {
      disk.storage().promise(editor.endBytes());
      reads.expect(editor.endBytes());
    }
  }

  /** Returns what this rank has grown alone since the ranks last met. */
  Growth unsharedGrowth() {
    return unshared;
  }

  /** Grows what all ranks need. Collective; {@code isCommon} if each is known to need the same. */
  @SuppressWarnings("ReferenceEquality")
  void growTogether(Growth growth, boolean isCommon) throws IOException {
    boolean forWrites = growth != unshared;
    if (!isCommon && ranks().size() > 1) {
      growth.share(ranks(), container);
      if (requireWritable().readsToGrow()) {
        Agreement.all(ranks(), "extend", () -> requireWritable().prepareGrowth(growth.shapes()));
      }
    }
    var stages = new StageRunner(disk, "extend");
    requireWritable().grow(growth.shapes(), growth.coming(), stages);
    boolean grown = false;
    try {
      run(stages);
      grown = true;
    } finally {
      if (forWrites && (grown || stages.isUnfinished())) {
        owed.awaitWrites(growth);
      }
    }
    unshared = unshared.isEmpty() ? unshared : new Growth();
  }

  /** Grows what this rank's own write needs. The caller excludes other threads. */
  void growAlone(Growth growth) throws IOException {
    if (ranks().size() == 1) {
      growTogether(growth, true);
    } else {
      requireWritable().growAlone(growth.shapes());
      unshared.include(growth);
      noteChange();
      promise();
    }
  }

  synchronized LoneChunkWrites loneChunks() {
    if (loneChunks == null) {
      loneChunks =
          new LoneChunkWrites(disk, requireWritable(), reads, container.readLimits().threads());
    }
    return loneChunks;
  }

  /** Stores the filtered chunks that are held back. The caller excludes other threads. */
  void flushChunks() throws IOException {
    if (loneChunks != null) {
      loneChunks.flush();
    }
  }

  /** Reads placed requests, independently. */
  void read(List<ArrayRequest> placed) throws IOException {
    boolean movable = false;
    for (int i = 0; disk.isWritable() && ranks().size() == 1 && i < placed.size(); i++) {
      movable |= !placed.get(i).isVoid() && placed.get(i).tiles().isFiltered();
    }
    if (movable) {
      loneChunks().read(placed);
    } else {
      reads.alone(placed);
      container.confirmRead();
    }
  }

  /** Refuses to write after a commit has failed, or another program has changed the file. */
  void requireSound() throws IOException {
    commits.requireSound();
    disk.requireUntouched();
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
        .orElseThrow(() -> wrongNames().dimension(path));
  }

  Variable variable(String path) throws IOException {
    if (find(path).orElse(null) instanceof Variable found) {
      return found;
    }
    throw wrongNames().variable(path);
  }

  Group group(String path) throws IOException {
    if (find(path).orElse(null) instanceof Group found) {
      return found;
    }
    throw wrongNames().group(path);
  }

  Attribute attribute(Node owner, String name) throws IOException {
    Node own = resolve(owner);
    Attribute found = container.attribute(own, name).orElse(null);
    if (found == null) {
      throw wrongNames().attribute(own, name);
    }
    return found;
  }

  private WrongNames wrongNames() {
    return new WrongNames(disk.path(), container);
  }

  /** Collective. After a failure the reader still has the commit that it had. */
  void refresh() throws IOException {
    try (Entry _ = enter(true)) {
      redefined = true;
      boolean superseded = disk.isAddress() || disk.isSuperseded();
      if (!superseded && !disk.isWritable()) {
        var stages = new StageRunner(disk, "refresh");
        container.refresh(stages);
        stages.run();
        reads.forget();
      }
      // Asking again catches a replacement that came while the ranks were opening the last.
      for (; superseded; superseded = disk.isSuperseded()) {
        DiskFile next = DiskFile.existing(ranks(), disk.location().orElseThrow(), disk.options());
        try {
          Container found = Opening.contents(Drivers.recognising(next), next);
          if (view == null) {
            container = found;
          } else {
            show(view.over(found));
          }
        } catch (IOException | RuntimeException e) {
          Cleanup.after(e, next);
          throw e;
        }
        DiskFile old = disk;
        disk = next;
        reads = new Reads(next, container.readLimits(), staged);
        old.close();
      }
    }
  }

  /** Collective. */
  void commit(boolean toDisk, Agreement.@Nullable Step check) throws IOException {
    try (Span _ = trace(toDisk ? "ArrayFile.sync" : "ArrayFile.commit", 0)) {
      exclusive(() -> commits.commit(toDisk, check));
    }
  }

  /** Closes the file, whatever happens. Collective if it is writable. */
  void close(boolean abort) throws IOException {
    awaitStarted(true);
    gate.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        try (Span _ = trace("ArrayFile.close", 0);
            Communicator _ = ranks();
            DiskFile _ = disk;
            ContainerView _ = view;
            StartedWork _ = started) {
          finish(abort);
        }
      }
    } finally {
      gate.writeLock().unlock();
    }
  }

  private void finish(boolean abort) throws IOException {
    try {
      commits.finish(abort);
    } finally {
      for (Batch batch : batches) {
        batch.cancel();
      }
      if (loneChunks != null) {
        loneChunks.discard();
      }
    }
  }
}
