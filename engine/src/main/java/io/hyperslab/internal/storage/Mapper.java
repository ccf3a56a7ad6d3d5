package io.hyperslab.internal.storage;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Maps a file for reading or for writing, for any thread, and keeps the latest mapping for the
 * calls that follow.
 *
 * <p>Only a {@code FileChannel} can map, and an interrupt closes one, so this channel serves
 * nothing else and is replaced when that happens. A writable channel extends a short file to fit
 * the mapping, so reads never use one.
 */
final class Mapper implements Closeable {
  private final FileHandle file;
  private final boolean writing;
  private FileChannel channel;
  private @Nullable Mapping kept;
  private boolean closed;

  /** A range of the file in memory. It is unmapped when the last of its users closes it. */
  final class Mapping implements AutoCloseable {
    final MemorySegment memory;
    final long startBytes;
    final long endBytes;
    private final Arena arena;
    private int users = 1;

    private Mapping(Arena arena, MemorySegment memory, long startBytes) {
      this.arena = arena;
      this.memory = memory;
      this.startBytes = startBytes;
      endBytes = startBytes + memory.byteSize();
    }

    @Override
    public void close() {
      synchronized (Mapper.this) {
        if (--users == 0) {
          arena.close();
        }
      }
    }
  }

  Mapper(FileHandle file, boolean writing) throws IOException {
    this.file = file;
    this.writing = writing;
    this.channel = open();
  }

  private FileChannel open() throws IOException {
    return FileChannel.open(file.path(), writing ? Set.of(READ, WRITE) : Set.of(READ));
  }

  /** Returns the mapping that is kept, for the caller to close, if it covers a range. */
  synchronized @Nullable Mapping find(long startBytes, long endBytes) {
    if (kept == null || startBytes < kept.startBytes || endBytes > kept.endBytes) {
      return null;
    }
    kept.users++;
    return kept;
  }

  /** Keeps a mapping in place of the last, or with null keeps none. */
  synchronized void keep(@Nullable Mapping mapping) {
    if (mapping != null) {
      mapping.users++;
    }
    if (kept != null) {
      kept.close();
    }
    kept = mapping;
  }

  /**
   * Maps a range that the file holds, for the caller to close.
   *
   * @param isShared whether other threads may come to use it
   * @return null if the system refuses; positional calls then do the work or name the cause
   */
  @SuppressWarnings("MustBeClosedChecker") // The arena outlives the call: the mapping closes it.
  synchronized @Nullable Mapping map(long startBytes, long endBytes, boolean isShared) {
    Arena arena = isShared ? Arena.ofShared() : Arena.ofConfined();
    boolean interrupted = Thread.interrupted();
    try {
      if (!channel.isOpen() && !closed && file.isAtPath()) {
        channel = open();
      }
      MapMode mode = writing ? MapMode.READ_WRITE : MapMode.READ_ONLY;
      return new Mapping(
          arena, channel.map(mode, startBytes, endBytes - startBytes, arena), startBytes);
    } catch (IOException | UnsupportedOperationException refused) {
      arena.close();
      return null;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    keep(null);
    file.closeUnlocked(channel);
  }
}
