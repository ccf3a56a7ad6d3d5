package io.hyperslab.internal.storage;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.util.Optional;
import java.util.Set;

/**
 * Maps ranges of a file for reading or for writing, for any thread. Only a {@code FileChannel} can
 * map, and an interrupt closes one, so this channel serves nothing else and is replaced when that
 * happens. A writable channel extends a short file to fit the mapping, so reads never use one.
 */
final class Mapper implements Closeable {
  private final FileHandle file;
  private final boolean writing;
  private FileChannel channel;
  private boolean closed;

  Mapper(FileHandle file, boolean writing) throws IOException {
    this.file = file;
    this.writing = writing;
    this.channel = open();
  }

  private FileChannel open() throws IOException {
    return FileChannel.open(file.path(), writing ? Set.of(READ, WRITE) : Set.of(READ));
  }

  /**
   * Maps a range that the file holds, until the arena closes.
   *
   * @return nothing if the system refuses; positional calls then do the work or name the cause
   */
  synchronized Optional<MemorySegment> map(long offsetBytes, long lengthBytes, Arena arena) {
    boolean interrupted = Thread.interrupted();
    try {
      if (!channel.isOpen() && !closed && file.isAtPath()) {
        channel = open();
      }
      MapMode mode = writing ? MapMode.READ_WRITE : MapMode.READ_ONLY;
      return Optional.of(channel.map(mode, offsetBytes, lengthBytes, arena));
    } catch (IOException refused) {
      return Optional.empty();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    file.closeUnlocked(channel);
  }
}
