package io.hyperslab;

import java.io.IOException;

/** A failure that Hyperslab itself detected, in a file or among ranks. */
public class HyperslabException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Reports the failure that {@code message} describes. */
  public HyperslabException(String message) {
    super(message);
  }

  /** Reports the failure that {@code message} describes, and what led to it. */
  public HyperslabException(String message, Throwable cause) {
    super(message, cause);
  }
}
