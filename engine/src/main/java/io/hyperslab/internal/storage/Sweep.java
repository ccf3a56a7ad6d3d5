package io.hyperslab.internal.storage;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Walks up the file and deals pieces out window by window, at no cost for empty windows. */
final class Sweep {
  /** The next offset once nothing is left. */
  static final long DONE = Long.MAX_VALUE;

  private static final Comparator<Cut> BY_START = Comparator.comparingLong(Cut::startBytes);
  private static final Comparator<Cut> BY_SEQUENCE =
      Comparator.comparingInt(cut -> cut.piece().sequence());

  private final List<Piece> pieces;
  private final PriorityQueue<Cut> remainders = new PriorityQueue<>(BY_START);
  private int started;

  /** The pieces must be sorted by their start. */
  Sweep(List<Piece> pieces) {
    this.pieces = pieces;
  }

  /** Deals out again what another sweep has taken. */
  static Sweep ofCuts(List<Cut> cuts) {
    List<Piece> pieces = new ArrayList<>(cuts.size());
    for (Cut cut : cuts) {
      pieces.add(cut.asPiece());
    }
    pieces.sort(Piece.BY_START);
    return new Sweep(pieces);
  }

  /** Returns the lowest offset not yet dealt. */
  long nextOffsetBytes() {
    long next = started < pieces.size() ? pieces.get(started).startBytes() : DONE;
    return remainders.isEmpty() ? next : Math.min(next, remainders.element().startBytes());
  }

  /** Returns all that is left below an offset, in an order that lets later transfers win. */
  List<Cut> takeBelow(long limitBytes) {
    List<Cut> cuts = new ArrayList<>();
    boolean overlapping = false;
    long endBytes = 0;
    for (long next = nextOffsetBytes(); next < limitBytes; next = nextOffsetBytes()) {
      Cut rest = removeNext(next);
      Piece piece = rest.piece();
      overlapping |= next < endBytes;
      endBytes = Math.max(endBytes, piece.endBytes());
      long stop = piece.firstByteFrom(limitBytes);
      if (stop == piece.toByte()) {
        cuts.add(rest);
      } else {
        cuts.add(new Cut(piece, rest.fromByte(), stop - rest.fromByte(), next));
        remainders.add(new Cut(piece, stop, piece.toByte() - stop, piece.offsetOf(stop)));
      }
    }
    if (overlapping) {
      cuts.sort(BY_SEQUENCE);
    }
    return cuts;
  }

  private Cut removeNext(long offsetBytes) {
    if (!remainders.isEmpty() && remainders.element().startBytes() == offsetBytes) {
      return remainders.remove();
    }
    Piece piece = pieces.get(started++);
    return new Cut(piece, piece.fromByte(), piece.sizeBytes(), offsetBytes);
  }

  /** Returns the first multiple of a step above an offset. */
  static long boundaryAfter(long offsetBytes, long stepBytes) {
    return offsetBytes - offsetBytes % stepBytes + stepBytes;
  }
}
