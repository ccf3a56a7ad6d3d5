package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Predicate;

/** Copies what must pass through the heap: elements of no fixed size, and shifted longitudes. */
final class ValueCopy {
  private static final long ROUND_VALUES = 4096;

  private final Communicator ranks;
  private final ArrayFile in;
  private final ArrayFile out;
  private final Predicate<String> isKept;

  /** A reference to a path that is not kept becomes null. */
  ValueCopy(Communicator ranks, ArrayFile in, ArrayFile out, Predicate<String> isKept) {
    this.ranks = ranks;
    this.in = in;
    this.out = out;
    this.isKept = isKept;
  }

  /** Collective. */
  void copy(VariableRoute route, CopyMeter meter) throws IOException {
    Shape shape = route.cut().shape();
    Shape unit = route.target().encoding().chunk().orElse(Shape.evenGrid(1, shape.rank()));
    boolean isWhole = route.cut().equals(Cut.whole(in.shape(route.source())));
    Tiling tiling =
        Agreement.compute(
                ranks,
                "copy",
                () -> isWhole ? Sparseness.tiling(in, out, route) : Optional.<Tiling>empty())
            .orElseGet(() -> Tiling.ofTarget(route, unit, ROUND_VALUES));
    // A scalar has no empty region, so there every rank writes the same value.
    Region nothing = Shape.of(new long[shape.rank()]).whole();
    var waiting = new ArrayDeque<Cut.Part>();
    while (refill(waiting, tiling)) {
      var own = new Cut.Part(nothing, nothing);
      for (int rank = 0; rank < ranks.size() && refill(waiting, tiling); rank++) {
        Cut.Part part = waiting.remove();
        own = rank == ranks.rank() ? part : own;
      }
      Region region = own.source();
      Values values = Agreement.compute(ranks, "copy", () -> read(route.source(), region));
      out.writeValues(route.target(), own.inBox(), values);
      meter.add(0);
    }
  }

  /** Tells whether a part is waiting, whose box is in the copy's own indices. */
  private static boolean refill(Deque<Cut.Part> waiting, Tiling tiling) {
    if (waiting.isEmpty()) {
      tiling
          .next()
          .ifPresent(box -> {
            for (Cut.Part part : tiling.route.cut().parts(box)) {
              waiting.add(new Cut.Part(part.source(), Boxes.part(box, part.inBox())));
            }
          });
    }
    return !waiting.isEmpty();
  }

  private Values read(Variable source, Region region) throws IOException {
    Values values = in.readValues(source, region);
    return ReferenceValues.map(
        source.type(), values, path -> isKept.test(path) ? path : ReferenceValues.NONE);
  }

  /** Writes a coordinate or its bounds, with each run's shift added. Collective. */
  void shift(VariableRoute route) throws IOException {
    Shape shape = route.cut().shape();
    Slab values =
        Agreement.compute(ranks, "copy", () -> out.encode(route.target(), shifted(route)));
    if (ranks.rank() == 0) {
      out.writeAll(route.target(), shape.whole(), values);
    } else {
      out.writeAll(route.target(), Shape.of(new long[shape.rank()]).whole(), new byte[0]);
    }
  }

  private double[] shifted(VariableRoute route) throws IOException {
    Cut cut = route.cut();
    Shape shape = cut.shape();
    double[] all = new double[Math.toIntExact(shape.elementCount())];
    int width = (int) (all.length / shape.length(0));
    for (Cut.Part part : cut.parts(shape.whole())) {
      double[] values = in.readDecoded(route.source(), part.source());
      int columns = (int) (values.length / part.inBox().count(0));
      int first = (int) Boxes.firstIndex(part.inBox(), shape);
      double shift = cut.shiftAt(0, part.inBox().start(0));
      for (int i = 0; i < values.length; i++) {
        all[first + i / columns * width + i % columns] = values[i] + shift;
      }
    }
    return all;
  }
}
