package io.hyperslab.tests.comm;

import static io.hyperslab.pack.Primitive.BYTE;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.UINT8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The corner cases of placing data in a window, and what is refused. */
final class WindowRuleChecks {
  private WindowRuleChecks() {}

  static void cornerCases(Communicator world) throws IOException {
    for (WindowKind kind : WindowKind.values()) {
      displacedTypes(world, kind);
      emptyWindows(world, kind);
    }
  }

  static void nothingHappensBeyondAWall(Communicator world) throws IOException {
    int[] value = {7};
    try (Window window = Window.allocate(world, 4)) {
      try (Epoch all = window.fence()) {
        Epoch wall = all.at(Communicator.NO_RANK);
        wall.put(Slab.of(value), 0, INT32);
        wall.get(Slab.of(value), 0, INT32);
        wall.accumulate(Slab.of(value), 0, INT32, Operator.SUM);
        Check.equal(3L, wall.fetchAndOp(3, 0, INT32, Operator.SUM));
        Check.equal(0L, wall.compareAndSwap(0, 5, 0, INT32));
        wall.flush();
      }
      try (Epoch wall = window.lockExclusive(Communicator.NO_RANK)) {
        wall.put(Slab.of(value), 0, INT32);
        Check.refused(IllegalArgumentException.class, "locks no rank", () -> wall.at(0));
      }
      Check.equal(7, value[0]);
      Check.equal(0, window.memory().get(JAVA_INT, 0));
    }
  }

  private static void displacedTypes(Communicator world, WindowKind kind) throws IOException {
    int next = (world.rank() + 1) % world.size();
    try (Window window = kind.open(world, 4)) {
      try (Epoch all = window.fence()) {
        Slab second = intAt(4).over(new int[] {-2, 7});
        all.at(next).accumulate(second, 0, INT32, Operator.REPLACE);
      }
      Check.equal(7, window.memory().get(JAVA_INT, 0));
      try (Epoch all = window.fence()) {
        all.at(next).put(Slab.of(new int[] {9}), 4, intAt(-4));
        Check.refused(
            IndexOutOfBoundsException.class,
            "displacement -4",
            () -> all.at(next).put(Slab.of(new int[] {1}), 0, intAt(-4)));
      }
      Check.equal(9, window.memory().get(JAVA_INT, 0));
    }
  }

  private static void emptyWindows(Communicator world, WindowKind kind) throws IOException {
    int last = world.size() - 1;
    try (Window window = kind.open(world, world.rank() == 0 ? 4 : 0)) {
      Check.equal(last == 0 ? 4L : 0L, window.sizeBytes(last));
      if (world.rank() == last) {
        try (Epoch epoch = window.lockShared(0)) {
          Check.equal(0L, epoch.fetchAndOp(1, 0, INT32, Operator.SUM));
        }
      }
      try (Epoch epoch = window.lockExclusive(last)) {
        epoch.put(Slab.of(new int[0]), 0, INT32);
      }
      world.barrier();
      if (world.rank() == 0) {
        Check.equal(1, window.memory().get(JAVA_INT, 0));
      }
    }
  }

  static void accessOutsideCorruptsNothing(Communicator world) throws IOException {
    for (MemorySegment around : new MemorySegment[] {world.allocate(48), heap(48)}) {
      around.fill((byte) 5);
      try (Window window = Window.create(world, around.asSlice(16, 16));
          Epoch all = window.fence()) {
        Epoch epoch = all.at((world.rank() + 1) % world.size());
        Slab two = Slab.of(new int[] {1, 2});
        for (long offset : new long[] {-1, 9, 16, Long.MAX_VALUE, Long.MIN_VALUE}) {
          outside(() -> epoch.put(two, offset, INT32));
          outside(() -> epoch.get(two, offset, INT32));
          outside(() -> epoch.accumulate(two, offset, INT32, Operator.SUM));
          outside(() -> epoch.fetchAndOp(two, two, offset, INT32, Operator.SUM));
        }
        outside(() -> epoch.put(two, 0, Datatype.vector(2, 1, 4, INT32)));
        outside(() -> epoch.put(two, 0, Datatype.vector(2, 1, -1, INT32)));
        outside(() -> epoch.put(two.slice(0, 4), Long.MIN_VALUE, intAt(Long.MIN_VALUE)));
        outside(() -> epoch.compareAndSwap(0x05050505, 0, 13, INT32));
        Check.equal(0x05050505L, epoch.fetchAndOp(0, 12, INT32, Operator.KEEP));
      }
      for (byte each : around.toArray(JAVA_BYTE)) {
        Check.equal((byte) 5, each);
      }
    }
  }

  static void misuseIsRefusedAndHarmless(Communicator world) throws IOException {
    MemorySegment freed;
    try (Arena confined = Arena.ofConfined()) {
      freed = confined.allocate(8);
      illegal("confined", () -> Window.create(world, freed));
    }
    illegal("freed", () -> Window.create(world, freed));
    illegal("read-only", () -> Window.create(world, heap(8).asReadOnly()));
    illegal("-1 bytes", () -> Window.allocate(world, -1));
    int next = (world.rank() + 1) % world.size();
    Slab one = Slab.of(new int[] {1});
    Window window = WindowKind.MIXED.open(world, 16);
    illegal("no rank", () -> window.lockShared(world.size()));
    Epoch epoch = window.lockExclusive(next);
    illegal("holds 8", () -> epoch.put(one, 0, Datatype.contiguous(2, INT32)));
    illegal("holds 8", () -> epoch.put(Slab.of(new byte[12]), 0, FLOAT64));
    illegal("does not convert", () -> epoch.put(one, 0, FLOAT32));
    illegal("holds 8", () -> epoch.fetchAndOp(one, Slab.of(new int[2]), 0, INT32, Operator.SUM));
    illegal("read-only", () -> epoch.get(Slab.of(heap(8).asReadOnly()), 0, BYTE));
    illegal("cannot hold 256", () -> epoch.fetchAndOp(256, 0, UINT8, Operator.SUM));
    illegal("no integer", () -> epoch.compareAndSwap(0, 1, 0, FLOAT64));
    Operator custom = Operator.of("custom", INT32, (_, _) -> {});
    illegal("built-in", () -> epoch.accumulate(one, 0, INT32, custom));
    illegal("items of 8 bytes", () -> epoch.accumulate(one, 0, INT32, Operator.MIN_LOCATION));
    illegal("cannot combine BYTE", () -> epoch.accumulate(one, 0, BYTE, Operator.SUM));
    Slab two = Slab.of(new int[2]);
    illegal("one element", () -> epoch.compareAndSwap(two, two, two, 0, INT32));
    Datatype pair = Datatype.struct(new long[] {1, 2}, new long[] {0, 4}, INT32, INT16);
    illegal("one primitive", () -> epoch.accumulate(Slab.of(heap(8)), 0, pair, Operator.SUM));
    untimely("freed", () -> epoch.put(Slab.of(freed), 0, BYTE));
    untimely("already locked", () -> window.lockShared(next));
    untimely("already locked", window::lockAll);
    untimely("before a fence", window::fence);
    if (world.size() > 1) {
      illegal("this epoch locks", () -> epoch.at(world.rank()));
    }
    epoch.close();
    epoch.close();
    untimely("epoch is closed", () -> epoch.put(one, 0, INT32));
    try (Epoch all = window.fence()) {
      untimely("at(rank)", () -> all.put(one, 0, INT32));
      untimely("during a fence", () -> window.lockShared(next));
      untimely("before a fence", window::fence);
    }
    Check.equal(new byte[16], window.memory().toArray(JAVA_BYTE));
    window.close();
    window.close();
    untimely("window is closed", window::lockAll);
  }

  /** Ranks are those of the window's communicator, which may be closed before the window. */
  static void windowOnPartOfTheJob(Communicator world) throws IOException {
    Window window;
    int rank;
    int size;
    try (Communicator part = world.split(world.rank() % 2, -world.rank())) {
      window = Window.create(part, heap(8));
      rank = part.rank();
      size = part.size();
    }
    try (window) {
      try (Epoch epoch = window.lockExclusive((rank + 1) % size)) {
        epoch.put(Slab.of(new int[] {world.rank() % 2, rank}), 0, INT32);
      }
      window.fence().close();
      Check.equal(
          new int[] {world.rank() % 2, (rank + size - 1) % size},
          window.memory().toArray(JAVA_INT));
    }
  }

  private static Datatype intAt(long displacementBytes) {
    return Datatype.hindexedBlock(1, new long[] {displacementBytes}, INT32);
  }

  private static MemorySegment heap(int bytes) {
    return MemorySegment.ofArray(new long[bytes / Long.BYTES]);
  }

  private static void outside(Check.Call call) {
    Check.refused(IndexOutOfBoundsException.class, "outside the 16 bytes that rank", call);
  }

  private static void untimely(String words, Check.Call call) {
    Check.refused(IllegalStateException.class, words, call);
  }

  private static void illegal(String part, Check.Call call) {
    Check.refused(IllegalArgumentException.class, part, call);
  }
}
