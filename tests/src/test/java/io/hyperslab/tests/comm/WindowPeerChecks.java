package io.hyperslab.tests.comm;

import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.tests.comm.Round.value;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Request;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Slab;
import io.hyperslab.tests.comm.Memory.Buffer;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Post;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A peer's memory itself, started transfers, and epochs among a few ranks. */
final class WindowPeerChecks {
  private static final List<WindowKind> KINDS = List.of(WindowKind.ALLOCATED, WindowKind.PRIVATE);
  private static final int LARGE = 9001;

  private WindowPeerChecks() {}

  static void directMemoryIsThePeers(Communicator world) throws IOException {
    for (WindowKind kind : KINDS) {
      Window window = kind.open(world, 8 * (world.size() + world.rank()));
      try (window) {
        try (Epoch epoch = window.fence()) {
          for (int rank = 0; rank < world.size(); rank++) {
            MemorySegment memory = window.memoryOf(rank).orElse(null);
            Check.equal(window.isDirect(rank), memory != null);
            if (memory != null) {
              Check.equal(window.sizeBytes(rank), memory.byteSize());
              memory.setAtIndex(JAVA_LONG, world.rank(), value(world.rank(), rank));
            } else {
              epoch
                  .at(rank)
                  .put(Slab.of(new long[] {value(world.rank(), rank)}), 8L * world.rank(), INT64);
            }
          }
        }
        for (int rank = 0; rank < world.size(); rank++) {
          Check.equal(value(rank, world.rank()), window.memory().getAtIndex(JAVA_LONG, rank));
        }
        Check.refused(
            IllegalArgumentException.class,
            "no rank -2",
            () -> window.memoryOf(Communicator.NO_RANK));
      }
      Check.refused(IllegalStateException.class, "closed", () -> window.memoryOf(0));
    }
  }

  /** One put and one get are awaited; the others are left to a flush and to the epoch's end. */
  static void startedTransfers(Communicator world) throws IOException {
    int next = (world.rank() + 1) % world.size();
    for (WindowKind kind : KINDS) {
      try (Window window = kind.open(world, 8 * 2 * LARGE)) {
        for (int count : new int[] {0, 3, LARGE}) {
          try (Round r = new Round(world, count)) {
            Datatype spread = Datatype.vector(count, 1, 2, INT64);
            Buffer even = r.poisoned(count);
            Buffer odd = r.poisoned(count);
            Request last;
            try (Epoch epoch = window.lockExclusive(next)) {
              Request left = epoch.startPut(r.filled(count, i -> -i - count).slab(), 8, spread);
              epoch.startPut(r.own(count).slab(), 0, spread).await();
              epoch.startGet(even.slab(), 0, spread).await();
              even.expect(i -> value(r.rank, i));
              epoch.flush();
              Check.equal(true, left.isComplete());
              last = epoch.startGet(odd.slab(), 8, spread);
              Check.refused(
                  IndexOutOfBoundsException.class,
                  "outside",
                  () -> epoch.startPut(Slab.of(new long[1]), -8, INT64));
            }
            odd.expect(i -> -i - count);
            Check.equal(Communicator.NO_RANK, last.await().source());
          }
        }
        try (Epoch wall = window.lockShared(Communicator.NO_RANK)) {
          Check.equal(true, wall.startGet(Slab.of(new long[1]), 0, INT64).isComplete());
        }
      }
    }
  }

  /**
   * Halos round a ring: no put may land before its target has read the last, nor after its wait.
   */
  static void postsPairWithStarts(Communicator world) throws IOException {
    int next = (world.rank() + 1) % world.size();
    int previous = (world.rank() + world.size() - 1) % world.size();
    for (WindowKind kind : KINDS) {
      try (Window window = kind.open(world, 16)) {
        for (int step = 0; step < 6; step++) {
          Slab own = Slab.of(new long[] {value(world.rank(), step)});
          try (Post post = window.post(previous, next, Communicator.NO_RANK)) {
            try (Epoch epoch = window.start(next, previous)) {
              epoch.at(next).put(own, 0, INT64);
              epoch.at(previous).startPut(own, 8, INT64);
              if (step == 0) {
                Check.equal(false, post.isComplete());
                world.barrier();
              }
            }
            while (step == 1 && !post.isComplete()) {
              Thread.yield();
            }
          }
          LockSupport.parkNanos(step == world.rank() ? 2_000_000 : 0);
          Check.equal(
              new long[] {value(previous, step), value(next, step)},
              window.memory().toArray(JAVA_LONG));
        }
      }
    }
  }

  static void misusedPostsAreRefused(Communicator world) throws IOException {
    int self = world.rank();
    try (Window window = Window.allocate(world, 8)) {
      Check.refused(IllegalArgumentException.class, "no rank", () -> window.post(world.size()));
      try (Post _ = window.post(self)) {
        Check.refused(IllegalStateException.class, "last post", () -> window.post(self));
        Check.refused(IllegalStateException.class, "before a fence", window::fence);
        try (Epoch epoch = window.start(self)) {
          Check.refused(IllegalStateException.class, "before a start", window::start);
          Check.refused(IllegalStateException.class, "start's epoch", window::lockAll);
          if (self > 0) {
            Check.refused(IllegalArgumentException.class, "not rank 0", () -> epoch.at(0));
          }
        }
      }
      window.post().close();
      window.start().close();
      try (Epoch _ = window.fence()) {
        Check.refused(IllegalStateException.class, "fence before a post", window::post);
      }
    }
  }
}
