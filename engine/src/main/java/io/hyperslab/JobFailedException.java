package io.hyperslab;

/** A rank died, threw, or broke the order of calls, so that its job cannot go on. */
public final class JobFailedException extends HyperslabException {
  private static final long serialVersionUID = 1L;

  /** Reports the failure that {@code message} describes. */
  public JobFailedException(String message) {
    super(message);
  }

  /** Reports the failure that {@code message} describes, and what led to it. */
  public JobFailedException(String message, Throwable cause) {
    super(message, cause);
  }
}
