package io.hyperslab;

import java.nio.file.Path;

/** A file is damaged, cut short, or in no format that Hyperslab knows. */
public final class CorruptFileException extends HyperslabException {
  private static final long serialVersionUID = 1L;

  private final long offsetBytes;

  /** Reports what is wrong at a byte of the file. */
  public CorruptFileException(Path path, long offsetBytes, String problem) {
    super(path + " at byte " + offsetBytes + ": " + problem);
    this.offsetBytes = offsetBytes;
  }

  /** Reports what is wrong at a byte of the file, and the failure that showed it. */
  public CorruptFileException(Path path, long offsetBytes, String problem, Throwable cause) {
    this(path, offsetBytes, problem);
    initCause(cause);
  }

  /** Returns where in the file the fault was found. */
  public long offsetBytes() {
    return offsetBytes;
  }
}
