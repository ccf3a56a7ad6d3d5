package io.hyperslab.array;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.internal.storage.WriterLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The names that lead to a file's bytes: a draft's, the real one, and one that is lent. Rank 0
 * creates, locks, renames and deletes for all ranks.
 */
final class FileNames implements Closeable {
  private final Communicator ranks;
  private final Path name;
  private final Path target;

  /** What the name led to when a reader opened it. */
  private final Optional<Object> identity;

  private Path current;
  private @Nullable WriterLock lock;
  private @Nullable Path alias;

  private FileNames(Communicator ranks, Path name, Path target, Optional<Object> identity) {
    this.ranks = ranks;
    this.name = name;
    this.target = target;
    this.identity = identity;
    current = target;
  }

  /** Follows the name that a user gave to where its bytes lie, or will. */
  static FileNames locate(Communicator ranks, Path name, boolean writable) throws IOException {
    return new FileNames(
        ranks, name, Drafts.locate(name), writable ? Optional.empty() : identityOf(name));
  }

  /** Returns the name of a source, which only messages use. */
  static FileNames ofSource(Communicator ranks, Path name) {
    return new FileNames(ranks, name, name, Optional.empty());
  }

  private static Optional<Object> identityOf(Path name) throws IOException {
    try {
      return Optional.ofNullable(Files.readAttributes(name, BasicFileAttributes.class).fileKey());
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  /** Returns the name as the user gave it. */
  Path given() {
    return name;
  }

  /** Returns the real name, with links followed. */
  Path target() {
    return target;
  }

  /** Returns where the bytes lie now. */
  Path current() {
    return current;
  }

  boolean isPublished() {
    return current.equals(target);
  }

  /**
   * On rank 0, makes the draft if one is due, and locks a writable file. Returns what every rank
   * must {@link #follow}.
   */
  byte[] claim(boolean isNew, boolean writable) throws IOException {
    if (isNew) {
      current = Drafts.create(target);
    }
    if (writable) {
      lock = WriterLock.acquire(current, name);
    }
    return isNew ? encode(current) : new byte[0];
  }

  void follow(byte[] claimed) {
    current = claimed.length == 0 ? target : decode(claimed);
  }

  private static byte[] encode(Path beside) {
    return String.valueOf(beside.getFileName()).getBytes(UTF_8);
  }

  private Path decode(byte[] beside) {
    return target.resolveSibling(new String(beside, UTF_8));
  }

  /** Tells whether the name now leads to another file than a reader opened. Collective. */
  boolean isSuperseded(boolean writable) throws IOException {
    Agreement.Task<byte[]> check =
        () -> {
          Optional<Object> now = writable ? Optional.empty() : identityOf(name);
          return new byte[now.isPresent() && !now.equals(identity) ? 1 : 0];
        };
    return Agreement.fromRoot(ranks, "refresh", check).length > 0;
  }

  /** Gives the draft the real name. Collective. */
  void publish(boolean overwrites) throws IOException {
    Agreement.onRoot(ranks, "publish", () -> Drafts.publish(current, target, overwrites));
    current = target;
  }

  /**
   * Returns a second, random name for the bytes, by which other processes can write them until
   * {@link #recall}. Collective.
   */
  Path lend() throws IOException {
    if (alias == null) {
      alias = decode(Agreement.fromRoot(ranks, "plan", () -> encode(Drafts.alias(current))));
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

  /** Exchanges the bytes, and their locks, that two names of one target stand for. */
  void trade(FileNames other) {
    WriterLock oldLock = lock;
    Path oldCurrent = current;
    lock = other.lock;
    current = other.current;
    other.lock = oldLock;
    other.current = oldCurrent;
  }

  /** Fails on rank 0 if another process has taken the lock. Local. */
  void requireLock() throws IOException {
    if (lock != null) {
      lock.requireHeld();
    }
  }

  /** Lets other writers in. Local. */
  void unlock() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }

  /** Deletes the name that was lent, and a draft that was never published. Local. */
  @Override
  public void close() throws IOException {
    try {
      recall();
    } finally {
      if (ranks.rank() == 0 && !isPublished()) {
        Drafts.discard(current);
      }
    }
  }
}
