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
    StorageLimits tuning,
    OffHeap offHeap)
    implements Closeable {

  /** Covers a page of any host. */
  private static final long LOCK_UNIT_BYTES = 64 << 10;

  static OpenedFile open(
      Path path,
      Path name,
      boolean writable,
      boolean oneHost,
      StorageLimits tuning,
      FileSystemKind kind)
      throws IOException {
    FileHandle file = new FileHandle(path, name, writable);
    Mapper reader = null;
    Mapper writer = null;
    try {
      reader = new Mapper(file, false);
      writer = writable ? new Mapper(file, true) : reader;
      Space space = new Space(file, writable && tuning.nativeCalls());
      return new OpenedFile(
          file, space, reader, writer, kind, writable && !oneHost, tuning, new OffHeap());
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
    return kind == FileSystemKind.LOCAL && !tuning.portable();
  }

  /**
   * Runs writes so that no host writes back a stale copy of another's bytes. Taking a lock makes a
   * caching client drop its pages, and releasing it makes the client flush.
   */
  void coherently(long startBytes, long endBytes, Step writes) throws IOException {
    if (kind == FileSystemKind.CACHING) {
      long first = startBytes - startBytes % LOCK_UNIT_BYTES;
      long end = Sweep.boundaryAfter(Math.max(first, endBytes - 1), LOCK_UNIT_BYTES);
      file.locked(first, end - first, sharedByHosts, writes);
    } else {
      writes.run();
    }
  }

  void coherently(Footprint range, Step writes) throws IOException {
    coherently(range.startBytes(), range.endBytes(), writes);
  }

  /** Runs reads that see what other hosts have written. */
  void freshly(long startBytes, long endBytes, Step reads) throws IOException {
    if (sharedByHosts) {
      coherently(startBytes, endBytes, reads);
    } else {
      reads.run();
    }
  }

  void freshly(Footprint range, Step reads) throws IOException {
    freshly(range.startBytes(), range.endBytes(), reads);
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
