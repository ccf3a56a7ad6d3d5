package io.hyperslab.file;

import static io.hyperslab.pack.Primitive.INT64;

import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Operator;
import io.hyperslab.internal.ranks.vote.Agreement.Task;
import io.hyperslab.pack.Slab;
import io.hyperslab.window.Epoch;
import io.hyperslab.window.Window;
import java.io.Closeable;
import java.io.IOException;

/**
 * The shared pointer and the lock of atomic mode. They live in a window, so that they need neither
 * a second file nor the file system's locks: the pointer in rank 0's memory, the lock on the last
 * rank. A window's locks belong to the rank, so its threads take turns through monitors.
 */
final class SharedState implements Closeable {
  private final Communicator ranks;
  private final Window window;
  private final Object pointerTurn = new Object();
  private final Object atomicTurn;

  /** Collective. */
  SharedState(Communicator ranks) throws IOException {
    this.ranks = ranks;
    this.window = Window.allocate(ranks, ranks.rank() == 0 ? Long.BYTES : 0);
    this.atomicTurn = ranks.size() == 1 ? pointerTurn : new Object();
  }

  /** Moves the pointer on, and returns where it was. */
  long advance(long count) throws IOException {
    return update(count, Operator.SUM);
  }

  /** Moves the pointer on by every rank's count, and returns this rank's place. Collective. */
  long advanceInRankOrder(long count) throws IOException {
    long[] through = new long[1];
    ranks.scan(Slab.of(new long[] {count}), Slab.of(through), Operator.SUM);
    int last = ranks.size() - 1;
    long[] base = {ranks.rank() == last ? advance(through[0]) : 0};
    ranks.broadcast(Slab.of(base), last);
    return base[0] + through[0] - count;
  }

  /** Sets the pointer, once no rank uses it. Collective. */
  void moveTo(long element) throws IOException {
    if (ranks.rank() == 0) {
      update(element, Operator.REPLACE);
    }
    ranks.barrier();
  }

  private long update(long value, Operator operator) throws IOException {
    synchronized (pointerTurn) {
      try (Epoch epoch = window.lockShared(0)) {
        return epoch.fetchAndOp(value, 0, INT64, operator);
      }
    }
  }

  /** Runs a task while no other thread of any rank does. */
  <T> T alone(Task<T> task) throws IOException {
    synchronized (atomicTurn) {
      try (Epoch _ = window.lockExclusive(ranks.size() - 1)) {
        return task.call();
      }
    }
  }

  /** Collective. */
  @Override
  public void close() throws IOException {
    window.close();
  }
}
