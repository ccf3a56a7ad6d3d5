package io.hyperslab.array;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file's storage and its name: rank 0 creates, locks, renames and deletes for all ranks. A file
 * that has no path has an {@link OpenSource} in place of storage.
 */
final class DiskFile implements OpenFile, Closeable {
  private final Communicator ranks;
  private final Vote vote;
  private final Path name;
  private final FileOptions options;
  private final Path target;
  private final Optional<Object> identity;
  private final @Nullable OpenSource pathless;
  private Path location;
  private boolean isNameDurable;
  private long retiredBytesWritten;
  private @Nullable Storage storage;
  private @Nullable WriterLock lock;
  private @Nullable LibraryGuard guard;
  private @Nullable Path alias;

  /** Between a rewrite and the next commit, the bytes that still have the file's name. */
  private @Nullable DiskFile replaced;

  private DiskFile(Communicator ranks, Path name, FileOptions options) throws IOException {
    this.ranks = ranks;
    vote = new Vote(ranks);
    this.name = name;
    this.options = options;
    target = Drafts.locate(name);
    location = target;
    identity = isWritable() ? Optional.empty() : identityOf(name);
    pathless = null;
  }

  /** Takes over a source. */
  DiskFile(Communicator ranks, OpenSource source, FileOptions options) {
    this.ranks = ranks;
    vote = new Vote(ranks);
    name = source.name();
    this.options = options;
    target = name;
    location = name;
    identity = Optional.empty();
    pathless = source;
  }

  private static Optional<Object> identityOf(Path name) throws IOException {
    try {
      return Optional.ofNullable(Files.readAttributes(name, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /** Tells whether the name of a file that is being read now leads to another. Collective. */
  boolean isSuperseded() throws IOException {
    if (pathless != null) {
      return false;
    }
    Agreement.Task<byte[]> check =
        () -> {
          Optional<Object> now = isWritable() ? Optional.empty() : identityOf(name);
          return new byte[now.isPresent() && !now.equals(identity) ? 1 : 0];
        };
    return Agreement.fromRoot(ranks, "refresh", check).length > 0;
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
        vote.announce(file.claim(isNew));
      }
    } catch (IOException | RuntimeException e) {
      vote.fail(e);
    }
    try {
      byte[] draft = vote.cast().news();
      requireNonNull(file).attach(new String(draft, UTF_8));
      return file;
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, file);
      throw e;
    }
  }

  /**
   * Makes the draft if one is due, and locks a writable file. Returns the draft's name, or none.
   */
  private byte[] claim(boolean isNew) throws IOException {
    if (isNew) {
      location = Drafts.create(target);
    }
    if (isWritable()) {
      lock = WriterLock.acquire(location, name);
    }
    return isNew ? String.valueOf(location.getFileName()).getBytes(UTF_8) : new byte[0];
  }

  private void attach(String draft) throws IOException {
    location = draft.isEmpty() ? target : target.resolveSibling(draft);
    storage = Storage.open(ranks, location, name, isWritable(), storageHints());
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
    return Optional.ofNullable(pathless == null ? Location.of(name) : pathless.address());
  }

  @Override
  public Path path() {
    return name;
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
      guard = LibraryGuard.of(location, name, storage(), offsetBytes, lengthBytes, !isPublished());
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

  /** Fails on rank 0 if another program has changed the file under this writer. */
  void requireUntouched() throws IOException {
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
      throw new IllegalStateException(name + " has no storage");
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
    return location.equals(target);
  }

  long bytesWritten() {
    return pathless == null ? retiredBytesWritten + storage().bytesWritten() : 0;
  }

  /**
   * Returns a second, random name for the bytes, by which other processes can write them until
   * {@link #recall}. Collective.
   */
  Path lend() throws IOException {
    if (alias == null) {
      byte[] made =
          Agreement.fromRoot(
              ranks,
              "plan",
              () -> String.valueOf(Drafts.alias(location).getFileName()).getBytes(UTF_8));
      alias = target.resolveSibling(new String(made, UTF_8));
    }
    return alias;
  }

  /** Takes back the name that was lent. Local. */
  void recall() throws IOException {
    if (alias != null && ranks.rank() == 0) {
      Files.deleteIfExists(alias);
    }
    alias = null;
  }

  /** Gives the file its real name, unless it has it. Collective. */
  void publish(boolean durable) throws IOException {
    boolean replaces = replaced != null;
    if (replaces) {
      // The old bytes may be on disk, and must not give way to less.
      Agreement.all(ranks, "publish", storage()::force);
    }
    if (!isPublished()) {
      boolean overwrites = replaces || options.has(Choice.REPLACING);
      Agreement.onRoot(ranks, "publish", () -> Drafts.publish(location, target, overwrites));
      location = target;
      isNameDurable = false;
      storage().movedTo(target);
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
    DiskFile next = draft(ranks, target, options.replacing());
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
    WriterLock oldLock = lock;
    Path oldLocation = location;
    storage = other.storage;
    lock = other.lock;
    location = other.location;
    other.storage = oldStorage;
    other.lock = oldLock;
    other.location = oldLocation;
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
        lock,
        guard,
        this::recall,
        this::closeReplaced,
        () -> {
          if (ranks.rank() == 0 && !isPublished()) {
            Drafts.discard(location);
          }
        });
  }
}
