package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.storage.Flock;
import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.WriterLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a writer and the HDF5 library apart. That library locks with {@code flock}, which does not
 * see a {@link WriterLock}: exclusively to write, and shared to read. A shared lock of ours so
 * stops its writers and lets its readers in. Where we cannot take one, we watch for its traces
 * instead.
 */
final class LibraryGuard implements Closeable {
  private final Path name;
  private final Storage storage;
  private final long offsetBytes;
  private final int lengthBytes;
  private final @Nullable Flock lock;

  /** The watched bytes as this writer left them; null while they are not known. */
  private volatile @Nullable ByteBuffer known;

  private volatile boolean touched;

  private LibraryGuard(
      Path name, Storage storage, long offsetBytes, int lengthBytes, @Nullable Flock lock) {
    this.name = name;
    this.storage = storage;
    this.offsetBytes = offsetBytes;
    this.lengthBytes = lengthBytes;
    this.lock = lock;
  }

  static LibraryGuard of(
      Path location, Path name, Storage storage, long offsetBytes, int lengthBytes, boolean isNew)
      throws IOException {
    // Where the two kinds of lock are one, the writer's lock has done the work.
    Flock lock = storage.mergesLocks() ? null : Flock.share(location, name);
    if (lock == null && !isNew && Flock.isListedAsExclusive(location)) {
      throw WriterLock.busy(name, "another process");
    }
    return new LibraryGuard(name, storage, offsetBytes, lengthBytes, lock);
  }

  void requireUntouched() throws IOException {
    ByteBuffer expected = known;
    if (touched || (expected != null && !expected.equals(read()))) {
      throw noteChange();
    }
  }

  HyperslabException noteChange() {
    touched = true;
    return new HyperslabException(
        name
            + " was changed by another program while it was open for writing, so nothing more is"
            + " written; reopen it. With --enable-native-access, a lock keeps the other out");
  }

  boolean isLocked() {
    return lock != null && lock.isHeld();
  }

  void acceptOwnChange() {
    try {
      known = isLocked() ? null : read();
    } catch (IOException _) {
      known = null; // The next change tries again; this one has worked.
    }
  }

  private ByteBuffer read() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(lengthBytes);
    storage.readBytes(offsetBytes, bytes);
    return bytes.flip();
  }

  @Override
  public void close() {
    if (lock != null) {
      lock.close();
    }
  }
}
