package io.hyperslab.internal.copy;

import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Steps through boxes that cover the copy of a variable. Their edges follow the chunks of the
 * source, so that each is decoded once, or those of the target, so that each is encoded once.
 */
final class Tiling {
  private record Walk(ChunkWalk tiles, Region place) {}

  final VariableRoute route;

  /** No box is longer than this on any axis. */
  final Shape largest;

  private final Deque<Walk> walks = new ArrayDeque<>();
  private long sizeBytes;

  private Tiling(VariableRoute route, Shape largest) {
    this.route = route;
    this.largest = largest;
    sizeBytes = route.sizeBytes();
  }

  /** Returns boxes of whole units of the copy, with at most so many elements or one unit. */
  static Tiling ofTarget(VariableRoute route, Shape unit, long mostElements) {
    Shape shape = route.cut().shape();
    var tiling = new Tiling(route, Boxes.ofUnits(shape, unit, mostElements));
    tiling.walks.add(new Walk(new ChunkWalk(shape.whole(), tiling.largest), shape.whole()));
    return tiling;
  }

  /** Returns boxes of what whole chunks of the source hold. No box crosses a seam. */
  static Tiling ofSource(VariableRoute route, Shape chunk, long mostElements) {
    Shape shape = route.cut().shape();
    Shape unit = keptOf(chunk, route.cut());
    var tiling = new Tiling(route, Boxes.ofUnits(shape, unit, mostElements));
    for (Cut.Part part : route.cut().parts(shape.whole())) {
      long[] tile = new long[shape.rank()];
      Arrays.setAll(
          tile,
          axis ->
              tiling.largest.length(axis) == shape.length(axis)
                  ? part.source().end(axis)
                  : tiling.largest.length(axis)
                      / unit.length(axis)
                      * Math.max(chunk.length(axis), part.source().stride(axis)));
      tiling.walks.add(new Walk(new ChunkWalk(part.source(), Shape.of(tile)), part.inBox()));
    }
    return tiling;
  }

  /** Returns just some chunks of the copy, given by their positions. */
  static Tiling ofChunks(VariableRoute route, Shape chunk, Collection<Shape> positions) {
    Shape shape = route.cut().shape();
    var tiling = new Tiling(route, Boxes.ofUnits(shape, chunk, 1));
    tiling.sizeBytes = 0;
    for (Shape position : positions) {
      long[] start = position.lengths();
      Arrays.setAll(start, axis -> start[axis] * chunk.length(axis));
      Region box = Boxes.clip(Region.of(start, chunk.lengths()), shape);
      tiling.walks.add(new Walk(new ChunkWalk(box, chunk), box));
      tiling.sizeBytes += box.elementCount() * route.elementBytes();
    }
    return tiling;
  }

  /** Returns the size of all the boxes. */
  long sizeBytes() {
    return sizeBytes;
  }

  /** Hands the boxes that are left to another route of the same shape. */
  Tiling along(VariableRoute other) {
    var tiling = new Tiling(other, largest);
    tiling.walks.addAll(walks);
    walks.clear();
    return tiling;
  }

  /** Returns the most that the copy keeps of one chunk of the source. */
  static Shape keptOf(Shape chunk, Cut cut) {
    Shape shape = cut.shape();
    return Shape.of(
        IntStream.range(0, chunk.rank())
            .mapToLong(axis ->
                Math.min(
                    shape.length(axis),
                    Math.ceilDiv(chunk.length(axis), cut.axes().get(axis).getFirst().step())))
            .toArray());
  }

  /** Returns how many boxes of {@link #ofTarget} meet the average chunk of the source. */
  double visitsOf(Shape chunk) {
    Cut cut = route.cut();
    Shape shape = cut.shape();
    Shape kept = keptOf(chunk, cut);
    double visits = 1;
    for (int axis = 0; axis < shape.rank(); axis++) {
      long length = chunk.length(axis);
      long splits = 0;
      for (long edge = largest.length(axis);
          edge < shape.length(axis);
          edge += largest.length(axis)) {
        if (cut.sourceIndex(axis, edge - 1) / length == cut.sourceIndex(axis, edge) / length) {
          splits++;
        }
      }
      visits *= 1 + (double) splits / Math.ceilDiv(shape.length(axis), kept.length(axis));
    }
    return visits;
  }

  /** Returns the next box, in the copy's indices. */
  Optional<Region> next() {
    while (!walks.isEmpty() && !walks.getFirst().tiles.next()) {
      walks.removeFirst();
    }
    return Optional.ofNullable(walks.peekFirst())
        .map(walk -> Boxes.part(walk.place, walk.tiles.inRegion()));
  }
}
