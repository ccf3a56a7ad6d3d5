package io.hyperslab.tests.comm;

import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** What locks, flushes and atomic updates promise when ranks contend. */
final class WindowLockChecks {
  private static final List<WindowKind> KINDS = List.of(WindowKind.ALLOCATED, WindowKind.PRIVATE);
  private static final int TURNS = 12;

  private WindowLockChecks() {}

  /** Writers raise two counters in separate steps; readers must never see them differ. */
  static void exclusiveLocksExclude(Communicator world) throws IOException {
    for (WindowKind kind : KINDS) {
      try (Window window = kind.open(world, 16)) {
        long[] pair = new long[2];
        for (int turn = 0; turn < TURNS; turn++) {
          try (Epoch epoch = window.lockExclusive(0)) {
            epoch.get(Slab.of(pair), 0, INT64);
            epoch.put(Slab.of(new long[] {pair[0] + 1}), 0, INT64);
            epoch.flush();
            Thread.yield();
            epoch.put(Slab.of(new long[] {pair[1] + 1}), 8, INT64);
          }
          try (Epoch epoch = turn % 4 == 0 ? window.lockAll().at(0) : window.lockShared(0)) {
            epoch.get(Slab.of(pair), 0, INT64);
            Check.equal(pair[0], pair[1]);
          }
        }
        world.barrier();
        try (Epoch epoch = window.lockShared(0)) {
          Check.equal((long) TURNS * world.size(), epoch.fetchAndOp(0, 8, INT64, Operator.KEEP));
        }
      }
    }
  }

  static void flushedPutsAreSeenUnderSharedLocks(Communicator world) throws IOException {
    for (WindowKind kind : KINDS) {
      try (Window window = kind.open(world, 8 * world.size());
          Epoch all = window.lockAll()) {
        long[] expected = new long[world.size()];
        for (int rank = 0; rank < world.size(); rank++) {
          all.at(rank).put(Slab.of(new long[] {world.rank() + 1}), 8L * world.rank(), INT64);
          expected[rank] = rank + 1;
        }
        all.flush();
        world.barrier();
        Check.equal(expected, window.memory().toArray(JAVA_LONG));
      }
    }
  }

  /** Two threads of every rank draw tickets, count by compare-and-swap, and add up doubles. */
  static void updatesAreAtomic(Communicator world) throws Exception {
    long draws = 2L * TURNS * world.size();
    double[] halves = new double[600];
    Arrays.fill(halves, 0.5);
    for (WindowKind kind : KINDS) {
      try (Window window = kind.open(world, 16 + 8 * halves.length)) {
        long ticketSum = 0;
        try (Epoch all = window.fence();
            ExecutorService threads = Executors.newFixedThreadPool(2)) {
          Callable<Long> contender = () -> contend(all.at(0), halves);
          for (Future<Long> sum : threads.invokeAll(List.of(contender, contender))) {
            ticketSum += sum.get();
          }
        }
        Check.equal(draws * (draws - 1) / 2, world.allReduce(ticketSum, Operator.SUM));
        if (world.rank() == 0) {
          MemorySegment memory = window.memory();
          Check.equal(new long[] {draws, draws}, memory.asSlice(0, 16).toArray(JAVA_LONG));
          for (double sum : memory.asSlice(16).toArray(JAVA_DOUBLE)) {
            Check.equal(draws / 2.0, sum);
          }
        }
      }
    }
  }

  private static long contend(Epoch epoch, double[] halves) throws IOException {
    long ticketSum = 0;
    long guess = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      ticketSum += epoch.fetchAndOp(1, 0, INT64, Operator.SUM);
      epoch.accumulate(Slab.of(halves), 16, FLOAT64, Operator.SUM);
      for (long seen; (seen = epoch.compareAndSwap(guess, guess + 1, 8, INT64)) != guess; ) {
        guess = seen;
      }
    }
    return ticketSum;
  }

  /** Rank 0 makes no call until every other rank has locked, put, got and updated its memory. */
  static void progressWhileTheTargetComputes(Communicator world) throws IOException {
    long[] block = new long[70_000]; // Too long to be streamed.
    Arrays.fill(block, world.rank());
    MemorySegment memory = MemorySegment.ofArray(new long[1 + block.length]);
    try (Window window = Window.create(world, memory)) {
      if (world.rank() == 0) {
        while ((long) JAVA_LONG.varHandle().getVolatile(memory, 0L) < world.size() - 1) {
          LockSupport.parkNanos(1_000_000);
        }
      } else {
        try (Epoch epoch = window.lockExclusive(0)) {
          long[] back = new long[block.length];
          epoch.put(Slab.of(block), 8, INT64);
          epoch.get(Slab.of(back), 8, INT64);
          Check.equal(block, back);
          epoch.accumulate(Slab.of(new long[] {1}), 0, INT64, Operator.SUM);
        }
      }
    }
  }
}
