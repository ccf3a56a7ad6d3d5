package io.hyperslab.array;

import static java.util.Objects.requireNonNull;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.arrays.format.Stages;
import io.hyperslab.internal.ranks.message.RankGroup;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.internal.storage.ByteStore;
import io.hyperslab.internal.storage.FileBytes;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.source.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An open file's bytes, as a format sees them: storage under some {@link FileNames}, or for a file
 * that has no path an {@link OpenSource}.
 */
final class DiskFile implements OpenFile, Closeable {
  private final Communicator ranks;
  private final Vote vote;
  private final FileNames names;
  private final FileOptions options;
  private final @Nullable OpenSource pathless;
  private boolean isNameDurable;
  private long retiredBytesWritten;
  private @Nullable Storage storage;
  private @Nullable LibraryGuard guard;

  /** Between a rewrite and the next commit, the bytes that still have the file's name. */
  private @Nullable DiskFile replaced;

  private DiskFile(Communicator ranks, Path name, FileOptions options) throws IOException {
    this.ranks = ranks;
    vote = new Vote(ranks);
    this.options = options;
    names = FileNames.locate(ranks, name, isWritable());
    pathless = null;
  }

  /** Takes over a source. */
  DiskFile(Communicator ranks, OpenSource source, FileOptions options) {
    this.ranks = ranks;
    vote = new Vote(ranks);
    this.options = options;
    names = FileNames.ofSource(ranks, source.name());
    pathless = source;
  }

  /** Tells whether the name of a file that is being read now leads to another. Collective. */
  boolean isSuperseded() throws IOException {
    return pathless == null && names.isSuperseded(isWritable());
  }

  /** Makes an empty file under a temporary name. Collective. */
  static DiskFile draft(Communicator ranks, Path name, FileOptions options) throws IOException {
    return open(ranks, name, options.writable(), true);
  }

  /** Opens a file that exists. Collective. */
  static DiskFile existing(Communicator ranks, Path name, FileOptions options) throws IOException {
    return open(ranks, name, options, false);
  }

  /** Opens a path or an address. Collective. */
  static DiskFile existing(Communicator ranks, Location place, FileOptions options)
      throws IOException {
    Path path = place.path().orElse(null);
    return path != null
        ? existing(ranks, path, options)
        : new DiskFile(ranks, OpenSource.at(ranks, place, options), options);
  }

  /** Tells whether this is an address, whose later state only opening it again can show. */
  boolean isAddress() {
    return pathless != null && pathless.address() != null;
  }

  private static DiskFile open(Communicator ranks, Path name, FileOptions options, boolean isNew)
      throws IOException {
    Vote vote = new Vote(ranks).begin(isNew ? "create" : "open");
    DiskFile file = null;
    try {
      if (!isNew && !Files.isRegularFile(name)) {
        throw Files.exists(name)
            ? new HyperslabException(name + " is a folder or a device, not a file")
            : new NoSuchFileException(name.toString(), null, "no such file");
      }
      if (isNew && ranks.rank() == 0) {
        Drafts.requireCreatable(name, options.has(Choice.REPLACING));
      }
      file = new DiskFile(ranks, name, options);
      if (ranks.rank() == 0) {
        vote.announce(file.names.claim(isNew, file.isWritable()));
      }
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    try {
      byte[] draft = vote.cast().news();
      requireNonNull(file).attach(draft);
      return file;
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, file);
      throw e;
    }
  }

  private void attach(byte[] draft) throws IOException {
    names.follow(draft);
    storage = Storage.open(ranks, names.current(), path(), isWritable(), storageHints());
  }

  private Hints storageHints() {
    Hints forStorage = Hints.none();
    for (var hint : options.hints().asMap().entrySet()) {
      if (!Drivers.readHint(hint.getKey())) {
        forStorage = forStorage.with(hint.getKey(), hint.getValue());
      }
    }
    return forStorage;
  }

  /** Returns storage's hints in effect. A source reads none. */
  @SuppressWarnings("deprecation") // It is deprecated only for users.
  Hints hintsInEffect() {
    return pathless == null
        ? storage().hints()
        : Hints.none().withUnknown(storageHints().asMap().keySet());
  }

  long offHeapBytes() {
    return pathless == null ? storage().offHeapBytes() : 0;
  }

  long peakOffHeapBytes() {
    return pathless == null ? storage().peakOffHeapBytes() : 0;
  }

  /** Tells whether a collective read does more than each rank's own. */
  boolean readsTogether() {
    return pathless == null && storage().cooperates(false);
  }

  /** Makes this rank's writes visible to ranks on other hosts. */
  void flushForPeers() throws IOException {
    if (pathless == null) {
      storage().flushForPeers();
    }
  }

  @Override
  public Optional<Location> location() {
    return Optional.ofNullable(pathless == null ? Location.of(path()) : pathless.address());
  }

  @Override
  public Path path() {
    return names.given();
  }

  @Override
  public int rank() {
    return ranks.rank();
  }

  @Override
  public int ranksOnHost() {
    RankGroup group = RankGroup.of(ranks());
    int count = 0;
    for (int other = 0; other < rankCount(); other++) {
      count += group.hostOf(other) == group.hostOf(rank()) ? 1 : 0;
    }
    return count;
  }

  @Override
  public int rankCount() {
    return ranks.size();
  }

  @Override
  public FileBytes source() {
    return pathless == null ? storage() : pathless.bytes();
  }

  @Override
  public ByteStore store() {
    return storage();
  }

  @Override
  public void guard(long offsetBytes, int lengthBytes) throws IOException {
    if (guard == null) {
      guard =
          LibraryGuard.of(
              names.current(), path(), storage(), offsetBytes, lengthBytes, !isPublished());
    }
  }

  @Override
  public boolean isExposed() {
    return guard != null && !guard.isLocked();
  }

  @Override
  public IOException changedByAnother() {
    return requireNonNull(guard).noteChange();
  }

  /** Fails on rank 0 if another process has taken the writer's lock. */
  void requireLock() throws IOException {
    names.requireLock();
  }

  /** Fails on rank 0 if another program has changed the file under this writer. */
  void requireUntouched() throws IOException {
    requireLock();
    if (guard != null) {
      guard.requireUntouched();
    }
  }

  /** Runs rank 0's work, which alone may change the bytes that are guarded. */
  void asRoot(Agreement.Step work) throws IOException {
    try {
      work.run();
    } finally {
      if (guard != null) {
        guard.acceptOwnChange();
      }
    }
  }

  /** Returns the ballot of the file's collective calls. */
  Vote vote() {
    return vote;
  }

  Communicator ranks() {
    return ranks;
  }

  Storage storage() {
    if (storage == null) {
      throw new IllegalStateException(path() + " has no storage");
    }
    return storage;
  }

  @Override
  public boolean isWritable() {
    return options.has(Choice.WRITABLE);
  }

  @Override
  public boolean fills() {
    return !options.has(Choice.NO_FILL);
  }

  @Override
  public Hints hints() {
    return options.hints();
  }

  FileOptions options() {
    return options;
  }

  boolean isPublished() {
    return names.isPublished();
  }

  FileNames names() {
    return names;
  }

  long bytesWritten() {
    return pathless == null ? retiredBytesWritten + storage().bytesWritten() : 0;
  }

  /** Gives the file its real name, unless it has it. Collective. */
  void publish(boolean durable) throws IOException {
    boolean replaces = replaced != null;
    if (replaces) {
      // The old bytes may be on disk, and must not give way to less.
      Agreement.all(ranks, "publish", storage()::force);
    }
    if (!isPublished()) {
      names.publish(replaces || options.has(Choice.REPLACING));
      isNameDurable = false;
      storage().movedTo(names.target());
      closeReplaced();
    }
    if ((durable || replaces) && !isNameDurable) {
      Agreement.onRoot(ranks, "publish", storage()::forceName);
      isNameDurable = true;
    }
  }

  /** See {@link Stages#rewrite}. Collective. */
  void rewrite(long sizeBytes, Stages.Rewriter rewriter) throws IOException {
    Agreement.all(ranks, "rewrite", storage()::flushForPeers);
    DiskFile next = draft(ranks, names.target(), options.replacing());
    try {
      next.storage().truncate(sizeBytes);
      Agreement.all(
          ranks,
          "rewrite",
          () -> {
            rewriter.write(storage(), next.storage());
            next.storage().flushForPeers();
          });
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, next);
      throw e;
    }
    trade(next);
    if (next.isPublished()) {
      replaced = next;
    } else {
      next.close();
    }
  }

  /** Goes back to the bytes that have the file's name, if a rewrite has left them. Local. */
  void revert() throws IOException {
    if (replaced != null) {
      retiredBytesWritten -= replaced.storage().bytesWritten();
      trade(replaced);
      closeReplaced();
    }
  }

  private void trade(DiskFile other) {
    retiredBytesWritten += storage().bytesWritten();
    Storage oldStorage = storage;
    storage = other.storage;
    other.storage = oldStorage;
    names.trade(other.names);
  }

  private void closeReplaced() throws IOException {
    try (DiskFile _ = replaced) {
      replaced = null;
    }
  }

  /** Releases the storage, and deletes a file that was never published. Local. */
  @Override
  public void close() throws IOException {
    Cleanup.all(
        pathless == null ? storage : pathless.bytes(),
        names::unlock,
        guard,
        this::closeReplaced,
        names);
  }
}
