package io.hyperslab.internal.storage;

import io.hyperslab.internal.ranks.vote.Agreement.Step;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;

/**
 * One rank's descriptors of a file, and what its file system demands of them.
 *
 * @param writer the same as the reader if the file is not writable
 * @param sharedByHosts whether ranks on other hosts write the file too
 */
record OpenedFile(
    FileHandle file,
    Space space,
    Mapper reader,
    Mapper writer,
    FileSystemKind kind,
    boolean sharedByHosts,
    StorageLimits limits,
    OffHeap offHeap)
    implements Closeable {

  /** Covers a page of any host. */
  private static final long LOCK_UNIT_BYTES = 64 << 10;

  static OpenedFile open(
      Path path,
      Path name,
      boolean writable,
      boolean oneHost,
      StorageLimits limits,
      FileSystemKind kind)
      throws IOException {
    FileHandle file = FileHandle.open(path, name, writable);
    Mapper reader = null;
    Mapper writer = null;
    try {
      reader = new Mapper(file, false);
      writer = writable ? new Mapper(file, true) : reader;
      Space space = new Space(file, limits);
      return new OpenedFile(
          file, space, reader, writer, kind, writable && !oneHost, limits, new OffHeap());
    } catch (IOException | RuntimeException e) {
      try (file;
          Mapper _ = reader;
          Mapper _ = writer) {
        throw e;
      }
    }
  }

  /** Whether a store to a reserved block needs no further space. */
  boolean keepsReservations() {
    return kind != FileSystemKind.COPY_ON_WRITE;
  }

  /** Whether a store to a mapping either gets its blocks or faults, and is never lost later. */
  boolean reservesOnFault() {
    return kind == FileSystemKind.LOCAL && !limits.portable();
  }

  /** Tells whether transfers must be {@link #locked} to keep the hosts' caches coherent. */
  boolean locks(boolean writing) {
    return kind == FileSystemKind.CACHING && (writing || sharedByHosts);
  }

  /**
   * Runs transfers so that no host writes back or reads a stale copy of another's bytes. Taking a
   * lock makes a caching client drop its pages, and releasing it makes the client flush.
   */
  void locked(long startBytes, long endBytes, Step transfers) throws IOException {
    long first = startBytes - startBytes % LOCK_UNIT_BYTES;
    long end = Sweep.boundaryAfter(Math.max(first, endBytes - 1), LOCK_UNIT_BYTES);
    file.locked(first, end - first, sharedByHosts, transfers);
  }

  /** Runs transfers, locked if they must be. */
  void coherently(boolean writing, long startBytes, long endBytes, Step transfers)
      throws IOException {
    if (locks(writing)) {
      locked(startBytes, endBytes, transfers);
    } else {
      transfers.run();
    }
  }

  @Override
  public void close() throws IOException {
    try (file;
        reader;
        writer) {
      space.close();
    }
  }
}
