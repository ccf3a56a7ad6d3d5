package io.hyperslab.aeron.host;

import io.hyperslab.HyperslabException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/**
 * A file lock that shows that a process lives. Unlike a heartbeat it outlasts any pause, and unlike
 * a process id it goes the moment the process dies, reaped or not.
 */
public final class Presence implements AutoCloseable {
  // Closing any channel to a file drops the process's lock on it, so our own are never probed.
  private static final Set<Path> HELD_HERE = new HashSet<>();

  private final Path file;
  private final FileChannel channel;

  private Presence(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Creates the file, which is never seen unlocked while this process lives. */
  public static synchronized Presence hold(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    FileChannel channel =
        FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() == null) {
        throw new HyperslabException("another process has locked " + draft);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    HELD_HERE.add(file);
    return new Presence(file, channel);
  }

  /** Whether the file exists and the process that made it lives. */
  public static synchronized boolean isHeld(Path file) throws IOException {
    if (HELD_HERE.contains(file)) {
      return true;
    }
    try (FileChannel probe = FileChannel.open(file, StandardOpenOption.READ)) {
      return probe.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (Presence.class) {
      HELD_HERE.remove(file);
      channel.close();
    }
  }
}
