package io.hyperslab.tests.comm;

import io.hyperslab.comm.Communicator;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Where a window's zeroed memory comes from, which decides the route that peers take to it. */
enum WindowKind {
  ALLOCATED,
  SHARED,
  PRIVATE,
  HEAP,
  /** Shared on some ranks, private or on the heap on others. */
  MIXED;

  Window open(Communicator ranks, int bytes) throws IOException {
    return this == ALLOCATED
        ? Window.allocate(ranks, bytes)
        : Window.create(ranks, memory(ranks, bytes));
  }

  private MemorySegment memory(Communicator ranks, int bytes) {
    return switch (this) {
      case ALLOCATED, SHARED -> ranks.allocate(bytes + 24).asSlice(16, bytes);
      case PRIVATE -> Arena.ofAuto().allocate(bytes, 8);
      case HEAP -> MemorySegment.ofArray(new long[bytes / 8 + 1]).asSlice(0, bytes);
      case MIXED -> new WindowKind[] {SHARED, PRIVATE, HEAP}[ranks.rank() % 3].memory(ranks, bytes);
    };
  }
}
