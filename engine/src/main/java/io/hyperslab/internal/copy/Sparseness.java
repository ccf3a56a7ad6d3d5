package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.chunk.ChunkWalk;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** Spares a copy the elements that were never written, where they would read the same in it. */
final class Sparseness {
  /** With more new chunks than this for each old one, copying all is no slower. */
  private static final int MOST_SPREAD = 4;

  private Sparseness() {}

  /** Returns the boxes that hold stored elements of a whole variable, unless that is all of it. */
  static Optional<Tiling> tiling(ArrayFile in, ArrayFile out, VariableRoute route)
      throws IOException {
    Variable source = route.source();
    if (Formats.isClassic(in.format())
        || Formats.isClassic(out.format())
        || !StoredChunks.fillAlike(in, source, out, route.target())
        || (route.elementBytes() == 0
            && !in.fillValue(source).equals(out.fillValue(route.target())))) {
      return Optional.empty();
    }
    Shape shape = route.cut().shape();
    Shape old = source.encoding().chunk().orElse(null);
    Shape unit = route.target().encoding().chunk().orElse(null);
    if (old == null || unit == null) {
      return in.storedBytes(source) > 0
          ? Optional.empty()
          : Optional.of(Tiling.ofChunks(route, Shape.evenGrid(1, shape.rank()), List.of()));
    }
    long[] stored = {0};
    StoredChunks.forEach(in, source, _ -> stored[0]++);
    if (stored[0] >= Boxes.chunksSpanned(shape.whole(), old).elementCount()) {
      return Optional.empty();
    }
    long most = MOST_SPREAD * stored[0];
    var touched = new LinkedHashSet<Shape>();
    StoredChunks.forEach(
        in,
        source,
        chunk -> {
          long[] start = chunk.position().lengths();
          Arrays.setAll(start, axis -> start[axis] * old.length(axis));
          var units = new ChunkWalk(Boxes.clip(Region.of(start, old.lengths()), shape), unit);
          while (touched.size() <= most && units.next()) {
            touched.add(Shape.of(units.position()));
          }
        });
    return touched.size() > most
        ? Optional.empty()
        : Optional.of(Tiling.ofChunks(route, unit, touched));
  }
}
