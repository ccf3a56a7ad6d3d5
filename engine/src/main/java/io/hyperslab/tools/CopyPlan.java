package io.hyperslab.tools;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Cuts all variables of fixed-size elements into pieces, in an order that every rank computes
 * alike. Record variables advance together, so that an interleaved file is crossed only once.
 */
final class CopyPlan {
  /** A region that one rank reads and writes. */
  record Piece(Variable variable, Region region, long sizeBytes) {}

  private final PriorityQueue<Cursor> cursors =
      new PriorityQueue<>(
          Comparator.comparingLong((Cursor cursor) -> cursor.record)
              .thenComparingInt(cursor -> cursor.order));
  private long totalBytes;
  private long largestBytes;

  CopyPlan(ArrayFile source, ArrayFile target, List<Variable> variables, long pieceBytes)
      throws IOException {
    double recordsBytes = 0;
    for (Variable variable : variables) {
      recordsBytes += hasRecords(variable) ? bytesOf(source, variable) : 0;
    }
    for (Variable variable : variables) {
      long sizeBytes = bytesOf(source, variable);
      if (sizeBytes > 0) {
        double share = hasRecords(variable) ? sizeBytes / recordsBytes : 1;
        Shape shape = source.shape(variable);
        long elementBytes = sizeBytes / shape.elementCount();
        long budget = (long) (pieceBytes * share) / elementBytes;
        if (hasRecords(variable)) {
          // A record of one variable lies together, so cutting it finer gains nothing.
          long recordElements = shape.elementCount() / shape.length(0);
          budget = Math.max(budget, Math.min(recordElements, pieceBytes / elementBytes));
        }
        Shape tile = Boxes.ofUnits(shape, unit(variable, target.variable(variable.path())), budget);
        cursors.add(
            new Cursor(variable, new ChunkWalk(shape.whole(), tile), elementBytes, cursors.size()));
        totalBytes = Math.addExact(totalBytes, sizeBytes);
        largestBytes = Math.max(largestBytes, tile.elementCount() * elementBytes);
      }
    }
  }

  /** No two ranks may share a chunk of the target; failing that, none of the source. */
  static Shape unit(Variable source, Variable target) {
    return target
        .encoding()
        .chunk()
        .or(source.encoding()::chunk)
        .orElseGet(() -> Shape.evenGrid(1, source.rank()));
  }

  private static boolean hasRecords(Variable variable) {
    return variable.rank() > 0 && variable.dimensions().getFirst().isUnlimited();
  }

  private static long bytesOf(ArrayFile file, Variable variable) throws IOException {
    long elementBytes = variable.type().datatype().orElseThrow().sizeBytes();
    return Math.multiplyExact(file.shape(variable).elementCount(), elementBytes);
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
    while (!cursors.isEmpty() && pieces.size() < maxPieces) {
      Piece piece = cursors.element().piece();
      if (piece.sizeBytes() > roomBytes) {
        break;
      }
      roomBytes -= piece.sizeBytes();
      pieces.add(piece);
      Cursor cursor = cursors.remove();
      if (cursor.advance()) {
        cursors.add(cursor);
      }
    }
    return pieces;
  }

  private static final class Cursor {
    private final Variable variable;
    private final ChunkWalk tiles;
    private final long elementBytes;
    private final int order;

    private long record;

    Cursor(Variable variable, ChunkWalk tiles, long elementBytes, int order) {
      this.variable = variable;
      this.tiles = tiles;
      tiles.next();
      this.elementBytes = elementBytes;
      this.order = order;
      record = hasRecords(variable) ? 0 : -1;
    }

    Piece piece() {
      Region region = tiles.inRegion();
      return new Piece(variable, region, region.elementCount() * elementBytes);
    }

    boolean advance() {
      boolean more = tiles.next();
      if (more && hasRecords(variable)) {
        record = tiles.inRegion().start(0);
      }
      return more;
    }
  }
}
