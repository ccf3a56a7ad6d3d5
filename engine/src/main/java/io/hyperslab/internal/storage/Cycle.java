package io.hyperslab.internal.storage;

import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;

/**
 * One cycle of a two-phase call, as this rank knows it once all have announced their parts.
 *
 * <p>Each rank tells each other three numbers: the start and end of its data in that rank's window
 * (equal if it has none), and the next cycle in which it has data.
 */
final class Cycle {
  private static final int FIELDS = 3;

  /** Announced in place of the next cycle by a rank that has failed. */
  private static final long STOP = -1;

  private final long number;
  private final List<List<Transfer>> parts;
  private final long[] heard;
  private long next = Sweep.DONE;
  private long startBytes = Long.MAX_VALUE;
  private long endBytes;

  /** Takes a cycle from the schedule and announces it. Collective. */
  Cycle(Communicator ranks, List<Integer> aggregators, Schedule schedule, long number, boolean stop)
      throws IOException {
    this.number = number;
    this.parts = schedule.take(number);
    this.heard = new long[FIELDS * ranks.size()];
    long[] told = new long[heard.length];
    for (int i = 0; i < parts.size(); i++) {
      int at = FIELDS * aggregators.get(i);
      for (Transfer part : parts.get(i)) {
        told[at] = told[at + 1] == 0 ? part.startBytes : Math.min(told[at], part.startBytes);
        told[at + 1] = Math.max(told[at + 1], part.endBytes);
      }
    }
    long ownNext = stop ? STOP : schedule.nextCycle();
    for (int at = 0; at < told.length; at += FIELDS) {
      told[at + 2] = ownNext;
    }
    ranks.allToAll(Slab.of(told), Slab.of(heard));
    for (int rank = 0; rank < ranks.size(); rank++) {
      next = Math.min(next, heard[FIELDS * rank + 2]);
      if (serves(rank)) {
        startBytes = Math.min(startBytes, heard[FIELDS * rank]);
        endBytes = Math.max(endBytes, heard[FIELDS * rank + 1]);
      }
    }
  }

  long number() {
    return number;
  }

  /** Returns this rank's parts for an aggregator, or none if the index is negative. */
  List<Transfer> partsFor(int aggregator) {
    return aggregator < 0 ? List.of() : parts.get(aggregator);
  }

  /** Returns whether a rank has data in this rank's window. */
  boolean serves(int rank) {
    return heard[FIELDS * rank + 1] > heard[FIELDS * rank];
  }

  boolean servesAny() {
    return endBytes > 0;
  }

  /** Returns where the data in this rank's window starts in the file. */
  long startBytes() {
    return startBytes;
  }

  long endBytes() {
    return endBytes;
  }

  /** Returns whether a rank has failed, so that all skip this cycle and the rest. */
  boolean isStopped() {
    return next == STOP;
  }

  boolean isLast() {
    return next == Sweep.DONE;
  }

  long next() {
    return next;
  }
}
