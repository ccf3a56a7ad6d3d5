package io.hyperslab;

import io.hyperslab.internal.text.Terminal;
import java.io.IOException;

/**
 * A failure that Hyperslab itself detected, in a file or among ranks. Control characters in its
 * message, which may come from a name in a file, are spelled out.
 */
public class HyperslabException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Reports the failure that {@code message} describes. */
  public HyperslabException(String message) {
    super(Terminal.safe(String.valueOf(message)));
  }

  /** Reports the failure that {@code message} describes, and what led to it. */
  public HyperslabException(String message, Throwable cause) {
    super(Terminal.safe(String.valueOf(message)), cause);
  }
}
