package io.hyperslab.internal.storage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Walks up the file and deals transfers out window by window, at no cost for empty windows. */
final class Sweep {
  /** The next offset once nothing is left. */
  static final long DONE = Long.MAX_VALUE;

  private static final Comparator<Transfer> BY_START = new Ordering(true);
  private static final Comparator<Transfer> BY_SEQUENCE = new Ordering(false);

  private final List<Transfer> transfers;
  private final PriorityQueue<Transfer> remainders = new PriorityQueue<>(BY_START);
  private int started;

  private record Ordering(boolean byStart) implements Comparator<Transfer> {
    @Override
    public int compare(Transfer one, Transfer other) {
      return byStart
          ? Long.compare(one.startBytes, other.startBytes)
          : Integer.compare(one.sequence, other.sequence);
    }
  }

  /** The transfers must be {@link #sorted}. */
  Sweep(List<Transfer> transfers) {
    this.transfers = transfers;
  }

  /** Sorts transfers by their start in the file. */
  static List<Transfer> sorted(List<Transfer> transfers) {
    if (transfers.size() > 1) {
      transfers.sort(BY_START);
    }
    return transfers;
  }

  /** Returns the lowest offset not yet dealt. */
  long nextOffsetBytes() {
    long next = started < transfers.size() ? transfers.get(started).startBytes : DONE;
    return remainders.isEmpty() ? next : Math.min(next, remainders.element().startBytes);
  }

  /** Returns all that is left below an offset, in an order that lets later transfers win. */
  List<Transfer> takeBelow(long limitBytes) {
    List<Transfer> taken = new ArrayList<>();
    boolean overlapping = false;
    long endBytes = 0;
    for (long next = nextOffsetBytes(); next < limitBytes; next = nextOffsetBytes()) {
      boolean resumes = !remainders.isEmpty() && remainders.element().startBytes == next;
      Transfer transfer = resumes ? remainders.remove() : transfers.get(started++);
      overlapping |= next < endBytes;
      endBytes = Math.max(endBytes, transfer.endBytes);
      if (transfer.endBytes <= limitBytes) {
        taken.add(transfer);
      } else {
        transfer.split(limitBytes, taken, remainders);
      }
    }
    if (overlapping) {
      taken.sort(BY_SEQUENCE);
    }
    return taken;
  }

  /** Returns the first multiple of a step above an offset. */
  static long boundaryAfter(long offsetBytes, long stepBytes) {
    return offsetBytes - offsetBytes % stepBytes + stepBytes;
  }
}
