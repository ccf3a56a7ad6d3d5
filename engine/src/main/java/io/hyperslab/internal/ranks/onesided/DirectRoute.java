package io.hyperslab.internal.ranks.onesided;

import io.hyperslab.JobFailedException;
import io.hyperslab.internal.ranks.message.Caller;
import io.hyperslab.internal.ranks.message.Operation;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Loads and stores on memory that this rank can see: its own, a thread's, or a mapping. */
record DirectRoute(MemorySegment memory, Control control, Updater updater) implements Route {
  @Override
  public void put(Caller caller, Slab source, TargetLayout placement) {
    Slab.copy(source, placement.over(memory));
  }

  @Override
  public void get(Caller caller, Slab target, TargetLayout placement) {
    Slab.copy(placement.over(memory), target);
  }

  @Override
  public @Nullable Operation startPut(Caller caller, Slab source, TargetLayout placement) {
    put(caller, source, placement);
    return null;
  }

  @Override
  public @Nullable Operation startGet(Caller caller, Slab target, TargetLayout placement) {
    get(caller, target, placement);
    return null;
  }

  @Override
  public void update(
      Caller caller, Update update, Slab operands, @Nullable Slab result, TargetLayout placement)
      throws JobFailedException {
    Slab target = placement.over(memory);
    for (long done = 0; done < target.sizeBytes(); done += Updater.PIECE_BYTES) {
      long bytes = Math.min(Updater.PIECE_BYTES, target.sizeBytes() - done);
      MemorySegment old = updater.apply(control, update, operands, done, target, done, bytes);
      if (result != null) {
        result.unpack(done, old, 0, bytes, ByteOrder.nativeOrder());
      }
    }
  }
}
