package io.hyperslab.internal.arrays.format;

import io.hyperslab.comm.Communicator;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;

/** The bytes under a {@link Container}, and the ranks that share them. */
public interface OpenFile {
  /** Returns the name that the user gave, for messages only: the bytes may be elsewhere. */
  Path path();

  /** Returns the ranks, for the format's own collective calls. */
  Communicator ranks();

  /** Returns the current storage, which {@link #rewrite} replaces; do not keep it. */
  Storage storage();

  /** Tells whether the file is open for writing. */
  boolean isWritable();

  /** Tells whether new elements get fill values, in variables whose encoding agrees. */
  boolean fills();

  /** Returns all the hints that the user gave. */
  Hints hints();

  /**
   * Replaces the file by one that {@code rewriter} fills, through a temporary file that is forced
   * to disk and then renamed. Collective. After a failure or a kill the old file is untouched.
   */
  void rewrite(Rewriter rewriter) throws IOException;

  /** Fills the replacement of a file. */
  @FunctionalInterface
  interface Rewriter {
    /** Writes this rank's share of the empty {@code target}; it must make no collective call. */
    void write(Storage source, Storage target) throws IOException;
  }
}
