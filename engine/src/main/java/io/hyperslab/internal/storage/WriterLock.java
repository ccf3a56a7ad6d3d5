package io.hyperslab.internal.storage;

import io.hyperslab.HyperslabException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second writer from a file, whose uncommitted tail it would trim. Within a JVM this is
 * certain. Between processes it is an advisory lock, which some file systems lack, and which POSIX
 * drops when the holder closes any other handle on the file. After closing one of its own, storage
 * takes the lock again.
 */
public final class WriterLock implements Closeable {
  /** Past any data, because Windows denies others the locked bytes. */
  private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

  private static final Map<Object, WriterLock> HELD = new ConcurrentHashMap<>();

  private final Object key;
  private final Path name;
  private @Nullable AsynchronousFileChannel channel;
  private @Nullable FileLock lock;
  private volatile boolean isLost;

  private WriterLock(Object key, Path name) {
    this.key = key;
    this.name = name;
  }

  /** Locks the file at a location, which messages call by a name. */
  public static WriterLock acquire(Path location, Path name) throws IOException {
    Object fileKey = Files.readAttributes(location, BasicFileAttributes.class).fileKey();
    Object key = Objects.requireNonNullElse(fileKey, name.toAbsolutePath().normalize());
    var writer = new WriterLock(key, name);
    if (HELD.putIfAbsent(key, writer) != null) {
      throw busy(name, "this program");
    }
    try {
      writer.open(location);
      return writer;
    } catch (IOException | RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  private synchronized void open(Path location) throws IOException {
    try {
      // Unlike FileChannel, this kind ignores interrupts. It starts no thread for a lock.
      channel = AsynchronousFileChannel.open(location, StandardOpenOption.WRITE);
    } catch (UnsupportedOperationException e) {
      throw Storage.unwritable(name, e);
    }
    take(channel);
    if (isLost) {
      throw busy(name, "another process");
    }
  }

  private void take(AsynchronousFileChannel file) {
    try {
      if (lock != null) {
        lock.release(); // The JDK does not know that it is gone.
      }
      lock = file.tryLock(LOCKED_BYTE, 1, false);
      isLost = lock == null;
    } catch (IOException _) {
      lock = null; // The file system has no locks.
    }
  }

  /** Takes the lock again, if this JVM writes the file of which it has just closed a handle. */
  static void restore(Object fileKey) {
    WriterLock writer = HELD.get(fileKey);
    if (writer != null) {
      writer.takeAgain();
    }
  }

  private synchronized void takeAgain() {
    if (channel != null && lock != null) {
      take(channel);
    }
  }

  /** Fails if another process was found to have taken the lock while it was dropped. */
  public void requireHeld() throws HyperslabException {
    if (isLost) {
      throw new HyperslabException(
          name + " has been opened for writing by another process, so nothing more is written");
    }
  }

  /** Returns the refusal of a second writer. */
  public static HyperslabException busy(Path name, String holder) {
    return new HyperslabException(name + " is already open for writing in " + holder);
  }

  @Override
  public synchronized void close() throws IOException {
    lock = null;
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      HELD.remove(key, this);
    }
  }
}
