package io.hyperslab.array;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.FileOptions.Choice;
import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.arrays.format.OpenFile;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file's storage and its name: rank 0 creates, locks, renames and deletes for all ranks. */
final class DiskFile implements OpenFile, Closeable {
  private final Communicator ranks;
  private final Path name;
  private final FileOptions options;
  private final Path target;
  private final Optional<Object> identity;
  private Path location;
  private boolean isNameDurable;
  private long retiredBytesWritten;
  private @Nullable Storage storage;
  private @Nullable WriterLock lock;
  private @Nullable Path alias;

  private DiskFile(Communicator ranks, Path name, FileOptions options) throws IOException {
    this.ranks = ranks;
    this.name = name;
    this.options = options;
    target = Drafts.locate(name);
    location = target;
    identity = isWritable() ? Optional.empty() : identityOf(name);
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
    Agreement.Task<byte[]> check =
        () -> {
          Optional<Object> now = isWritable() ? Optional.empty() : identityOf(name);
          return new byte[now.isPresent() && !now.equals(identity) ? 1 : 0];
        };
    return Agreement.fromRoot(ranks, "refresh", check).length > 0;
  }

  /** Makes an empty file under a temporary name. Collective. */
  static DiskFile draft(Communicator ranks, Path name, FileOptions options) throws IOException {
    DiskFile file =
        Agreement.compute(
            ranks,
            "create",
            () -> {
              if (ranks.rank() == 0) {
                Drafts.requireCreatable(name, options.has(Choice.REPLACING));
              }
              return new DiskFile(ranks, name, options.writable());
            });
    file.attach(true);
    return file;
  }

  /** Opens a file that exists. Collective. */
  static DiskFile existing(Communicator ranks, Path name, FileOptions options) throws IOException {
    DiskFile file =
        Agreement.compute(
            ranks,
            "open",
            () -> {
              if (!Files.isRegularFile(name)) {
                throw Files.exists(name)
                    ? new HyperslabException(name + " is a folder or a device, not a file")
                    : new NoSuchFileException(name.toString(), null, "no such file");
              }
              return new DiskFile(ranks, name, options);
            });
    file.attach(false);
    return file;
  }

  private void attach(boolean isNew) throws IOException {
    try {
      if (isNew) {
        location = sibling("create", () -> Drafts.create(target));
      }
      if (isWritable()) {
        Agreement.onRoot(ranks, "lock", () -> lock = WriterLock.acquire(location, name));
      }
      Hints forStorage = Hints.none();
      for (var hint : options.hints().asMap().entrySet()) {
        if (!Drivers.readHint(hint.getKey())) {
          forStorage = forStorage.with(hint.getKey(), hint.getValue());
        }
      }
      storage = Storage.open(ranks, location, name, isWritable(), forStorage);
    } catch (IOException | RuntimeException e) {
      Cleanup.after(e, this);
      throw e;
    }
  }

  @Override
  public Path path() {
    return name;
  }

  @Override
  public Communicator ranks() {
    return ranks;
  }

  @Override
  public Storage storage() {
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
    return retiredBytesWritten + storage().bytesWritten();
  }

  /**
   * Returns a second, random name for the bytes, by which other processes can write them until
   * {@link #recall}. Collective.
   */
  Path lend() throws IOException {
    if (alias == null) {
      alias = sibling("plan", () -> Drafts.alias(location));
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

  /** Has rank 0 make a file beside the target, and tells every rank its path. */
  private Path sibling(String call, Agreement.Task<Path> maker) throws IOException {
    byte[] made =
        Agreement.fromRoot(
            ranks, call, () -> String.valueOf(maker.call().getFileName()).getBytes(UTF_8));
    return target.resolveSibling(new String(made, UTF_8));
  }

  /** Gives the file its real name, unless it has it. Collective. */
  void publish(boolean durable) throws IOException {
    if (!isPublished()) {
      Agreement.onRoot(
          ranks, "publish", () -> Drafts.publish(location, target, options.has(Choice.REPLACING)));
      location = target;
    }
    if (durable && !isNameDurable) {
      Agreement.onRoot(ranks, "publish", () -> Storage.forceName(target));
      isNameDurable = true;
    }
  }

  @Override
  public void rewrite(Rewriter rewriter) throws IOException {
    try (DiskFile next = draft(ranks, location, options.replacing())) {
      Agreement.all(
          ranks,
          "rewrite",
          () -> {
            rewriter.write(storage(), next.storage());
            next.storage().force();
          });
      next.publish(false);
      // Trade places, so that closing the other releases the old bytes.
      retiredBytesWritten += storage().bytesWritten();
      Storage oldStorage = storage;
      WriterLock oldLock = lock;
      storage = next.storage;
      lock = next.lock;
      next.storage = oldStorage;
      next.lock = oldLock;
    }
    if (isPublished()) {
      isNameDurable = false;
      publish(true);
    }
  }

  /** Releases the storage, and deletes a file that was never published. Local. */
  @Override
  public void close() throws IOException {
    Cleanup.all(
        storage,
        lock,
        this::recall,
        () -> {
          if (ranks.rank() == 0 && !isPublished()) {
            Files.deleteIfExists(location);
          }
        });
  }
}
