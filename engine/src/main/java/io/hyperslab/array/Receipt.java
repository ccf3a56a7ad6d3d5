package io.hyperslab.array;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The status of one request in a {@link Batch}. Any thread may look at it. */
public final class Receipt {
  /** How far a request has come. */
  public enum State {
    /** Posted; a borrowed buffer is still in use. */
    PENDING,
    /** Carried out. */
    DONE,
    /** Refused or cut short; {@link #failure} says why. */
    FAILED,
    /** Dropped before any byte moved. */
    CANCELLED
  }

  private final long sizeBytes;
  private volatile State state = State.PENDING;
  private volatile @Nullable Exception failure;

  Receipt(long sizeBytes) {
    this.sizeBytes = sizeBytes;
  }

  /** Returns how far the request has come. */
  public State state() {
    return state;
  }

  /** Returns the bytes that the request covers in the file, before any compression. */
  public long sizeBytes() {
    return sizeBytes;
  }

  /** Returns why the request failed, if it did. */
  public Optional<Exception> failure() {
    return Optional.ofNullable(failure);
  }

  /** Sets the outcome, unless there is one already. */
  void settle(State outcome, @Nullable Exception cause) {
    if (state == State.PENDING) {
      failure = cause;
      state = outcome;
    }
  }
}
