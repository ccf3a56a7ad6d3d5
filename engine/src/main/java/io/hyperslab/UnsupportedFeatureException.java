package io.hyperslab;

/** The file or request is valid, but Hyperslab or the chosen format cannot serve it. */
public final class UnsupportedFeatureException extends HyperslabException {
  private static final long serialVersionUID = 1L;

  /** Reports the failure that {@code message} describes. */
  public UnsupportedFeatureException(String message) {
    super(message);
  }

  /** Reports the failure that {@code message} describes, and what led to it. */
  public UnsupportedFeatureException(String message, Throwable cause) {
    super(message, cause);
  }
}
