package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps a second writer from a file, whose uncommitted tail it would trim. Within a JVM this is
 * certain. Between processes it is an advisory lock, which POSIX drops when the holder closes any
 * other handle on the file, and which some file systems lack.
 */
final class WriterLock implements Closeable {
  /** Past any data, because Windows denies others the locked bytes. */
  private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

  private static final Set<Object> HELD = ConcurrentHashMap.newKeySet();

  private final Object key;
  private final AsynchronousFileChannel channel;

  private WriterLock(Object key, AsynchronousFileChannel channel) {
    this.key = key;
    this.channel = channel;
  }

  static WriterLock acquire(Path location, Path name) throws IOException {
    Object fileKey = Files.readAttributes(location, BasicFileAttributes.class).fileKey();
    Object key = Objects.requireNonNullElse(fileKey, name.toAbsolutePath().normalize());
    if (!HELD.add(key)) {
      throw busy(name, "this program");
    }
    WriterLock lock;
    try {
      // Unlike FileChannel, this kind ignores interrupts. It starts no thread for a lock.
      lock = new WriterLock(key, AsynchronousFileChannel.open(location, StandardOpenOption.WRITE));
    } catch (UnsupportedOperationException e) {
      HELD.remove(key);
      throw Storage.unwritable(name, e);
    } catch (IOException | RuntimeException e) {
      HELD.remove(key);
      throw e;
    }
    if (lock.isTaken()) {
      lock.close();
      throw busy(name, "another process");
    }
    return lock;
  }

  private boolean isTaken() {
    try {
      return channel.tryLock(LOCKED_BYTE, 1, false) == null;
    } catch (IOException _) {
      return false; // The file system has no locks.
    }
  }

  static HyperslabException busy(Path name, String holder) {
    return new HyperslabException(name + " is already open for writing in " + holder);
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      HELD.remove(key);
    }
  }
}
