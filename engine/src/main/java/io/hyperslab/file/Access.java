package io.hyperslab.file;

/** How a file is opened. None of these discards a byte of a file that exists. */
public enum Access {
  /** Reads a file that exists. */
  READ,

  /** Reads and writes a file that exists. */
  WRITE,

  /** Reads and writes a new, empty file, and fails if the name is taken. */
  CREATE,

  /** Reads and writes a file, creating it empty if it does not exist. */
  WRITE_OR_CREATE
}
