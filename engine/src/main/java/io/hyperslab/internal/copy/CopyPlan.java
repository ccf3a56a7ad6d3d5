package io.hyperslab.internal.copy;

import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Hands out the boxes of several variables, in an order that every rank computes alike. Record
 * variables advance together, so that an interleaved file is crossed only once.
 */
final class CopyPlan {
  /** A box that one rank reads and writes. */
  record Piece(VariableRoute route, Region box, long sizeBytes) {}

  private record Cursor(Tiling tiling, int order, long record, Piece piece) {}

  private final PriorityQueue<Cursor> cursors =
      new PriorityQueue<>(Comparator.comparingLong(Cursor::record).thenComparingInt(Cursor::order));
  private long totalBytes;
  private long largestBytes;

  CopyPlan(List<Tiling> tilings) {
    for (Tiling tiling : tilings) {
      advance(tiling, cursors.size());
      totalBytes = Math.addExact(totalBytes, tiling.sizeBytes());
      largestBytes =
          Math.max(largestBytes, tiling.largest.elementCount() * tiling.route.elementBytes());
    }
  }

  static boolean hasRecords(VariableRoute route) {
    return hasRecords(route.source()) || hasRecords(route.target());
  }

  private static boolean hasRecords(Variable variable) {
    return variable.rank() > 0 && variable.dimensions().getFirst().isUnlimited();
  }

  long totalBytes() {
    return totalBytes;
  }

  long largestPieceBytes() {
    return largestBytes;
  }

  boolean isDone() {
    return cursors.isEmpty();
  }

  /** Takes the next pieces, up to a size and a number. */
  List<Piece> take(long maxBytes, int maxPieces) {
    var pieces = new ArrayList<Piece>();
    long roomBytes = maxBytes;
    while (!cursors.isEmpty()
        && pieces.size() < maxPieces
        && cursors.element().piece.sizeBytes <= roomBytes) {
      Cursor cursor = cursors.remove();
      roomBytes -= cursor.piece.sizeBytes;
      pieces.add(cursor.piece);
      advance(cursor.tiling, cursor.order);
    }
    return pieces;
  }

  private void advance(Tiling tiling, int order) {
    VariableRoute route = tiling.route;
    tiling
        .next()
        .ifPresent(box -> {
          var piece = new Piece(route, box, box.elementCount() * route.elementBytes());
          cursors.add(new Cursor(tiling, order, hasRecords(route) ? box.start(0) : -1, piece));
        });
  }
}
