package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.pack.Slab;
import org.jspecify.annotations.Nullable;

/**
 * A way to one rank's memory. Calls are made under the rank's lock, with checked arguments and at
 * least one byte of data. They take effect in order, and return when their buffers are free.
 */
sealed interface Route permits DirectRoute, ServedRoute {
  void put(Caller caller, Slab source, TargetLayout placement) throws JobFailedException;

  void get(Caller caller, Slab target, TargetLayout placement) throws JobFailedException;

  /** Starts a put, and returns what is still to wait for, if anything. It keeps no order. */
  @Nullable Operation startPut(Caller caller, Slab source, TargetLayout placement)
      throws JobFailedException;

  /** Starts a get likewise. */
  @Nullable Operation startGet(Caller caller, Slab target, TargetLayout placement)
      throws JobFailedException;

  /** Changes each element atomically; the result gets the old values if the update fetches. */
  void update(
      Caller caller, Update update, Slab operands, @Nullable Slab result, TargetLayout placement)
      throws JobFailedException;
}
