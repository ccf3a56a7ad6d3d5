package io.hyperslab.array;

import static java.util.Objects.requireNonNull;

import io.hyperslab.internal.arrays.request.ArrayRequest;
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

  private @Nullable ArrayRequest request;

  Receipt(ArrayRequest request) {
    this.request = request;
    sizeBytes = request.sizeBytes();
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

  /** Takes the outcome from the request, or else from its batch, which failed or was cancelled. */
  void settle(@Nullable Exception ofBatch) {
    ArrayRequest own = requireNonNull(request);
    request = null;
    if (!own.isDone()) {
      failure = own.refusal() == null ? ofBatch : own.refusal();
    }
    state = own.isDone() ? State.DONE : failure == null ? State.CANCELLED : State.FAILED;
  }
}
