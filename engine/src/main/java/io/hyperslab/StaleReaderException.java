package io.hyperslab;

import java.nio.file.Path;

/**
 * A reader has fallen so far behind a writer that the file no longer holds the commit that it
 * shows. The file is sound, and {@code refresh} moves the reader on.
 */
public final class StaleReaderException extends HyperslabException {
  private static final long serialVersionUID = 1L;

  /** Reports how many commits a writer has made since the reader's. */
  public StaleReaderException(Path path, long commitsBehind) {
    super(
        "%s: this reader has fallen %d commits behind the writer, which has reused the space of its commit; call refresh"
            .formatted(path, commitsBehind));
  }
}
