package io.hyperslab.internal.arrays.format;

import io.hyperslab.hint.Hints;
import io.hyperslab.internal.storage.ByteStore;
import io.hyperslab.internal.storage.FileBytes;
import io.hyperslab.source.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The bytes under a {@link Container}, and this rank's place among those that share them. */
public interface OpenFile {
  /** Returns the name that the user gave, for messages only: the bytes may be elsewhere. */
  Path path();

  /** Returns the path or address that was opened; bytes, a channel or a source have none. */
  Optional<Location> location();

  /** Returns this rank. */
  int rank();

  /** Returns how many ranks have the file open. */
  int rankCount();

  /** Returns how many of them share this host, and so its processors. */
  default int ranksOnHost() {
    return rankCount();
  }

  /** Returns the bytes to read, which {@link Stages#rewrite} replaces; do not keep them. */
  FileBytes source();

  /** As {@link #source}, for a file that is writable. */
  ByteStore store();

  /** Tells whether the file is open for writing. */
  boolean isWritable();

  /** Tells whether new elements get fill values, in variables whose encoding agrees. */
  boolean fills();

  /**
   * Keeps the HDF5 library from writing the file too, or fails if it is. Where its lock cannot be
   * taken, every later change first checks these bytes, which any writer would alter. Call it in a
   * root stage.
   */
  void guard(long offsetBytes, int lengthBytes) throws IOException;

  /** Tells whether this rank guards the file without a lock, so that others may change it. */
  boolean isExposed();

  /** Notes that another program has changed the file, and returns the failure to throw. */
  IOException changedByAnother();

  /** Returns all the hints that the user gave. */
  Hints hints();
}
