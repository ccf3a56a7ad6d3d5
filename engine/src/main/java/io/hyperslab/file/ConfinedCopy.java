package io.hyperslab.file;

import io.hyperslab.internal.storage.StartedTask;
import io.hyperslab.pack.Slab;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A copy of a call's confined memory, in the file's byte order, that any thread may touch. */
final class ConfinedCopy implements StartedTask.Delivery {
  private final Arena arena = Arena.ofShared();
  private final Call call;
  private final MemorySegment copy;

  ConfinedCopy(Call call) {
    this.call = call;
    this.copy = arena.allocate(call.memory().sizeBytes());
    if (call.writing()) {
      call.memory().pack(copy, 0, call.view().representation().order());
    }
  }

  /** Returns the same call on the copy. */
  Call call() {
    View verbatim = call.view().in(Representation.NATIVE);
    return new Call(call.writing(), verbatim, call.first(), call.count(), Slab.of(copy));
  }

  /** Hands the elements that were read to the caller's memory, on the thread that owns it. */
  @Override
  public void deliver(long count) {
    if (!call.writing()) {
      long bytes = count * call.view().elementType().sizeBytes();
      call.memory().unpack(0, copy, 0, bytes, call.view().representation().order());
    }
  }

  @Override
  public void close() {
    arena.close();
  }
}
