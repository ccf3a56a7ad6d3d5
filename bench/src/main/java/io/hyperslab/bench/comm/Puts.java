package io.hyperslab.bench.comm;

import static io.hyperslab.pack.Primitive.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.hyperslab.HyperslabException;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The strided put: describe a patch, lock the next rank, put, unlock. Each case checks it all. */
record Puts(Communicator world, Meter meter) {
  private static final int EDGE = 1024;
  private static final long BYTES = (long) EDGE * EDGE * Double.BYTES;
  private static final int PAGE_BYTES = 4096;
  private static final int EPOCHS = 10;
  private static final int[] WIDTHS = {EDGE, 8};

  /** Opens a window over memory that lasts as long as the communicator or the arena. */
  private interface Opener {
    Window open(Communicator owner, Arena arena) throws IOException;
  }

  void run() throws IOException {
    run("put.allocated.1024x%d", (owner, _) -> Window.allocate(owner, BYTES));
    run("put.created.1024x%d", (owner, _) -> Window.create(owner, owner.allocate(BYTES)));
    run(
        "put.created.1024x%d.private",
        (owner, arena) -> Window.create(owner, arena.allocate(BYTES, PAGE_BYTES)));
  }

  private void run(String pattern, Opener opener) throws IOException {
    for (int width : WIDTHS) {
      String name = pattern.replace("%d", Integer.toString(width));
      if (meter.wants(name)) {
        try (Arena arena = Arena.ofShared();
            Communicator owner = world.duplicate();
            Window window = opener.open(owner, arena)) {
          measure(name, window, width, arena);
        }
      }
    }
  }

  private void measure(String name, Window window, int width, Arena arena) throws IOException {
    MemorySegment origin = arena.allocate(BYTES, PAGE_BYTES);
    long unrelatedAddress = arena.allocate(JAVA_DOUBLE).address();
    for (int cell = 0; cell < EDGE * EDGE; cell++) {
      origin.setAtIndex(JAVA_DOUBLE, cell, value(world.rank(), cell));
      window.memory().setAtIndex(JAVA_DOUBLE, cell, 1 + world.rank());
    }
    Patch patch = new Patch(origin, unrelatedAddress, width);
    int next = (world.rank() + 1) % world.size();
    meter.measure(
        name,
        EPOCHS,
        () -> {
          for (int i = 0; i < EPOCHS; i++) {
            patch.put(window, next);
          }
        });
    try (Epoch _ = window.lockShared(world.rank())) {
      verify(name, window.memory(), width);
    }
  }

  private void verify(String name, MemorySegment exposed, int width) throws HyperslabException {
    int previous = (world.rank() + world.size() - 1) % world.size();
    for (int cell = 0; cell < EDGE * EDGE; cell++) {
      double expected = cell % EDGE < width ? value(previous, cell) : 1 + world.rank();
      double found = exposed.getAtIndex(JAVA_DOUBLE, cell);
      if (found != expected) {
        throw new HyperslabException(
            "%s: element %d is %s, not %s".formatted(name, cell, found, expected));
      }
    }
  }

  private static double value(int rank, int cell) {
    return -1.0 - cell - (double) rank * EDGE * EDGE;
  }

  /** As in the peer, the arrays are kept, but each epoch fills them and builds both types anew. */
  private static final class Patch {
    private final MemorySegment origin;
    private final long baseAddress;
    private final int width;
    private final long[] lengths = new long[EDGE];
    private final long[] originRows = new long[EDGE];
    private final long[] targetRows = new long[EDGE];

    Patch(MemorySegment origin, long baseAddress, int width) {
      this.origin = origin;
      this.baseAddress = baseAddress;
      this.width = width;
    }

    void put(Window window, int rank) throws IOException {
      long firstRowBytes = origin.address() - baseAddress;
      for (int row = 0; row < EDGE; row++) {
        lengths[row] = width;
        originRows[row] = firstRowBytes + (long) row * EDGE * Double.BYTES;
        targetRows[row] = (long) row * EDGE;
      }
      Datatype from = Datatype.hindexed(lengths, originRows, FLOAT64);
      Datatype to = Datatype.indexedBlock(width, targetRows, FLOAT64);
      try (Epoch epoch = window.lockExclusive(rank)) {
        epoch.put(from.overAddresses(baseAddress, 1, origin), 0, to);
      }
    }
  }
}
