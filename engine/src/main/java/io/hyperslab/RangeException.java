package io.hyperslab;

/** A value does not fit the type that it is converted to. */
public final class RangeException extends HyperslabException {
  private static final long serialVersionUID = 1L;

  /** Reports the failure that {@code message} describes. */
  public RangeException(String message) {
    super(message);
  }

  /** Reports the failure that {@code message} describes, and what led to it. */
  public RangeException(String message, Throwable cause) {
    super(message, cause);
  }
}
