package io.hyperslab.internal.storage;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hyperslab.CorruptFileException;
import io.hyperslab.HyperslabException;
import io.hyperslab.internal.process.ExitCleanup;
import io.hyperslab.internal.ranks.vote.Agreement.Step;
import io.hyperslab.internal.ranks.vote.Causes;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Positional calls and locks on an open file, from any thread. It uses an asynchronous channel
 * because an interrupt closes a {@code FileChannel} for every thread.
 */
final class FileHandle implements Closeable {
  /** There the channel needs threads of its own, which cannot touch confined memory. */
  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** The JDK copies a heap buffer into a direct one of the same size, and keeps that. */
  private static final int HEAP_STEP_BYTES = 256 << 10;

  /** Record locks belong to the process, so its threads take turns through these. */
  private static final Object[] MONITORS = new Object[64];

  static {
    for (int i = 0; i < MONITORS.length; i++) {
      MONITORS[i] = new Object();
    }
  }

  private volatile Path path;
  private final Path name;
  private final Object identity;
  private final Object monitor;
  private final AsynchronousFileChannel channel;

  /** Whether the path is that of a private copy, which goes with this handle. */
  private boolean isCopy;

  /** Opens a file. One that cannot be read by position, as in a zip file, is read from a copy. */
  static FileHandle open(Path path, Path name, boolean writable) throws IOException {
    try {
      return new FileHandle(path, name, writable);
    } catch (UnsupportedOperationException e) {
      if (writable) {
        throw Storage.unwritable(name, e);
      }
    }
    Path copy = Files.createTempFile("hyperslab-", ".copy");
    ExitCleanup.add(copy);
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        Files.copy(path, out);
      }
      var handle = new FileHandle(copy, name, false);
      handle.isCopy = true;
      return handle;
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(copy);
      throw e;
    }
  }

  private FileHandle(Path path, Path name, boolean writable) throws IOException {
    this.name = name;
    this.path = path;
    this.identity = identify(path);
    this.monitor = MONITORS[Math.floorMod(identity.hashCode(), MONITORS.length)];
    this.channel =
        AsynchronousFileChannel.open(
            path, writable ? Set.of(READ, WRITE) : Set.of(READ), CallingThread.ifAllowed());
  }

  private static Object identify(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new HyperslabException(path + " is not a regular file");
    }
    Object key = attributes.fileKey();
    return key != null ? key : path.toRealPath();
  }

  Path path() {
    return path;
  }

  /** Notes that the file has been given another name. */
  void movedTo(Path newPath) {
    path = newPath;
  }

  /** Returns a descriptor of the file for Linux's own calls, or -1. */
  int openNatively() {
    try {
      return path.getFileSystem().equals(FileSystems.getDefault()) && isAtPath()
          ? Linux.openForWriting(path)
          : -1;
    } catch (IOException gone) {
      return -1;
    }
  }

  /** Returns what messages call the file. */
  Path name() {
    return name;
  }

  /** Returns whether the path still names the file that is open. */
  boolean isAtPath() throws IOException {
    return Objects.equals(identity, identify(path));
  }

  long sizeBytes() throws IOException {
    return channel.size();
  }

  void shrink(long sizeBytes) throws IOException {
    channel.truncate(sizeBytes);
  }

  void force() throws IOException {
    try {
      channel.force(true);
    } catch (IOException e) {
      throw new HyperslabException(name + ": cannot flush to disk: " + Causes.describe(e), e);
    }
  }

  void write(long offsetBytes, MemorySegment source) throws IOException {
    write(offsetBytes, source.asByteBuffer());
  }

  /** Writes all that remains of the buffer. */
  void write(long offsetBytes, ByteBuffer source) throws IOException {
    for (long at = offsetBytes; source.hasRemaining(); ) {
      ByteBuffer step = step(source);
      if (WINDOWS && step.isDirect()) {
        step = ByteBuffer.allocate(step.remaining()).put(step).flip();
      }
      try {
        int written = Futures.await(channel.write(step, at));
        source.position(source.position() + written);
        at += written;
      } catch (IOException e) {
        throw failure("write", at, e);
      }
    }
  }

  /** Fills all that remains of the buffer. */
  void read(long offsetBytes, ByteBuffer target) throws IOException {
    long endBytes = offsetBytes + target.remaining();
    for (long at = offsetBytes; at < endBytes; ) {
      ByteBuffer step = step(target);
      boolean staged = WINDOWS && step.isDirect();
      ByteBuffer into = staged ? ByteBuffer.allocate(step.remaining()) : step;
      int read;
      try {
        read = Futures.await(channel.read(into, at));
      } catch (IOException e) {
        throw failure("read", at, e);
      }
      if (read < 0) {
        throw cutShort(Math.min(at, sizeBytes()), endBytes);
      }
      if (staged) {
        step.put(into.flip());
      }
      target.position(target.position() + read);
      at += read;
    }
  }

  private static ByteBuffer step(ByteBuffer buffer) {
    int most = buffer.isDirect() && !WINDOWS ? Integer.MAX_VALUE : HEAP_STEP_BYTES;
    return buffer.slice(buffer.position(), Math.min(buffer.remaining(), most));
  }

  private CorruptFileException cutShort(long sizeBytes, long endBytes) {
    return new CorruptFileException(
        name,
        sizeBytes,
        "the file is cut short: it ends here, but the data runs to byte " + endBytes);
  }

  private HyperslabException failure(String verb, long offsetBytes, IOException cause) {
    return new HyperslabException(
        "%s: cannot %s at byte %d: %s".formatted(name, verb, offsetBytes, Causes.describe(cause)),
        cause);
  }

  /**
   * Runs a step while no other process or thread holds a lock on the range. Unless the lock is
   * required, a file system that has no locks excludes only this process's threads.
   */
  void locked(long offsetBytes, long lengthBytes, boolean required, Step step) throws IOException {
    synchronized (monitor) {
      FileLock lock = lock(offsetBytes, lengthBytes, required);
      try (lock) {
        step.run();
      }
    }
  }

  private @Nullable FileLock lock(long offsetBytes, long lengthBytes, boolean required)
      throws IOException {
    try {
      return Futures.await(channel.lock(offsetBytes, lengthBytes, false));
    } catch (IOException e) {
      if (required) {
        throw failure("take the lock that keeps the hosts' caches coherent", offsetBytes, e);
      }
      return null;
    }
  }

  /** Closes any descriptor of this file, which drops every lock that the process has on it. */
  void closeUnlocked(Closeable descriptor) throws IOException {
    synchronized (monitor) {
      descriptor.close();
      WriterLock.restore(identity);
    }
  }

  @Override
  public void close() throws IOException {
    closeUnlocked(channel);
    if (isCopy) {
      Files.deleteIfExists(path);
    }
  }
}
