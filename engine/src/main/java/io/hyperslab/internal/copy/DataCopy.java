package io.hyperslab.internal.copy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.request.StoredChunks;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/** Chooses for each variable the cheapest way into the copy, and takes it. Collective. */
final class DataCopy {
  /** A round of this size stays in the processor's cache between its read and its write. */
  private static final long ROUND_BYTES = 8 << 20;

  /** If direct boxes would decode the average chunk more often, the values are spooled. */
  private static final double MOST_DECODES = 3;

  private final Communicator ranks;
  private final ArrayFile in;
  private final ArrayFile out;
  private final Schema schema;
  private final Choices choices;

  /** The size of each of a rank's two buffers, unless one chunk needs more. */
  private final long bufferBytes;

  private final List<VariableRoute> moved = new ArrayList<>();
  private final List<VariableRoute> byValue = new ArrayList<>();
  private final List<VariableRoute> shifted = new ArrayList<>();
  private final List<Tiling> pumped = new ArrayList<>();
  private final List<Spool> spooled = new ArrayList<>();
  private long roundBytes;
  private long totalBytes;
  private double recordsBytes;

  DataCopy(Communicator ranks, ArrayFile in, ArrayFile out, Schema schema, Choices choices) {
    this.ranks = ranks;
    this.in = in;
    this.out = out;
    this.schema = schema;
    this.choices = choices;
    bufferBytes = Math.max(1, choices.bufferBytes / 2 / ranks.size());
    roundBytes = Math.min(ROUND_BYTES, bufferBytes);
  }

  void run(Axes axes) throws IOException {
    List<VariableRoute> routes = Agreement.compute(ranks, "copy", () -> routes(axes));
    for (VariableRoute route : routes) {
      if (!route.cut().shape().equals(out.shape(route.target()))) {
        out.extend(route.target(), route.cut().shape());
      }
    }
    Agreement.all(ranks, "copy", () -> choose(routes, axes.shifted()));
    var meter = new CopyMeter(ranks, choices.progress, totalBytes);
    meter.add(0);
    // Unless the user has heard of what is missing, a reference to it is the writer's to refuse.
    Predicate<String> isKept =
        choices.skipped == null ? _ -> true : Unlinking.pathsOf(schema)::contains;
    var values = new ValueCopy(ranks, in, out, isKept);
    for (VariableRoute route : byValue) {
      values.copy(route, meter);
    }
    for (VariableRoute route : shifted) {
      values.shift(route);
    }
    for (VariableRoute route : moved) {
      move(route, meter);
    }
    new Pump(ranks, in, out).run(pumped, roundBytes, meter::add);
    for (Spool spool : spooled) {
      spool.run(ranks, in, out, bufferBytes, meter);
    }
  }

  private List<VariableRoute> routes(Axes axes) throws IOException {
    var routes = new ArrayList<VariableRoute>();
    for (Variable variable : schema.variables()) {
      Variable source = in.variable(variable.path());
      // The writer of plain HDF5 hides the datasets that it takes for bare dimensions.
      if (out.find(variable.path()).orElse(null) instanceof Variable target) {
        routes.add(new VariableRoute(source, axes.cut(source), target));
      } else if (in.storedBytes(source) > 0) {
        throw new IllegalStateException("the copy does not show " + variable);
      }
    }
    return routes;
  }

  private void choose(List<VariableRoute> routes, Set<String> shiftedPaths) throws IOException {
    recordsBytes =
        routes.stream().filter(CopyPlan::hasRecords).mapToDouble(VariableRoute::sizeBytes).sum();
    for (VariableRoute route : routes) {
      boolean isWhole = route.cut().equals(Cut.whole(in.shape(route.source())));
      if (route.cut().shape().elementCount() == 0) {
        continue;
      }
      if (shiftedPaths.contains(route.source().path())) {
        shifted.add(route);
      } else if (route.elementBytes() == 0) {
        byValue.add(route);
      } else if (isWhole
          && !isRounded(route)
          && StoredChunks.canMove(in, route.source(), out, route.target())) {
        moved.add(route);
        totalBytes += in.storedBytes(route.source());
      } else {
        Optional<Tiling> sparse = isWhole ? Sparseness.tiling(in, out, route) : Optional.empty();
        sparse.ifPresentOrElse(this::pump, () -> tile(route));
      }
    }
  }

  private boolean isRounded(VariableRoute route) {
    OptionalInt bits = route.target().encoding().bitRound();
    return bits.isPresent() && !bits.equals(route.source().encoding().bitRound());
  }

  private void pump(Tiling tiling) {
    pumped.add(tiling);
    totalBytes = Math.addExact(totalBytes, tiling.sizeBytes());
  }

  /** No two ranks may share a filtered chunk of the target, and few should one of the source. */
  private void tile(VariableRoute route) {
    Encoding from = route.source().encoding();
    Encoding to = route.target().encoding();
    long most = bufferBytes / route.elementBytes();
    Shape old = from.chunk().filter(_ -> !from.filters().isEmpty()).orElse(null);
    Shape unit =
        to.chunk()
            .filter(own -> !to.filters().isEmpty() || own.elementCount() <= most)
            .orElse(null);
    long usual = shareOfRound(route) / route.elementBytes();
    if (unit == null) {
      Shape one = Shape.evenGrid(1, route.source().rank());
      pump(old == null ? Tiling.ofTarget(route, one, usual) : Tiling.ofSource(route, old, usual));
      return;
    }
    Tiling tiling = Tiling.ofTarget(route, unit, usual);
    if (old != null && tiling.visitsOf(old) > 1) {
      Shape both = covering(Tiling.keptOf(old, route.cut()), unit, route.cut().shape());
      tiling = Tiling.ofTarget(route, both.elementCount() <= most ? both : unit, most);
      if (tiling.visitsOf(old) > MOST_DECODES) {
        spooled.add(new Spool(Tiling.ofSource(route, old, most), tiling));
        totalBytes = Math.addExact(totalBytes, route.sizeBytes());
        return;
      }
    }
    if (!to.filters().isEmpty()) {
      // A round should hold a chunk for each thread that encodes.
      long threads = Math.ceilDiv(Runtime.getRuntime().availableProcessors(), ranks.size());
      long chunksBytes = threads * unit.elementCount() * route.elementBytes();
      roundBytes = Math.max(roundBytes, Math.min(bufferBytes, chunksBytes));
    }
    pump(tiling);
  }

  /** The record variables of a classic file lie interleaved, and so share each round. */
  private long shareOfRound(VariableRoute route) {
    long usualBytes = Math.min(ROUND_BYTES, bufferBytes);
    if (!CopyPlan.hasRecords(route)) {
      return usualBytes;
    }
    // A record of one variable lies together, so cutting it finer gains nothing.
    long recordBytes = route.sizeBytes() / route.cut().shape().length(0);
    long shareBytes = (long) (usualBytes * (route.sizeBytes() / recordsBytes));
    return Math.max(shareBytes, Math.min(recordBytes, usualBytes));
  }

  /** Returns the least box of whole units that is as large as another. */
  private static Shape covering(Shape box, Shape unit, Shape array) {
    long[] lengths = box.lengths();
    Arrays.setAll(
        lengths,
        axis ->
            Math.min(
                array.length(axis),
                Math.ceilDiv(lengths[axis], unit.length(axis)) * unit.length(axis)));
    return Shape.of(lengths);
  }

  private void move(VariableRoute route, CopyMeter meter) throws IOException {
    long startBytes = meter.doneBytes();
    long sizeBytes = in.storedBytes(route.source());
    StoredChunks.move(
        in,
        route.source(),
        out,
        route.target(),
        (done, total) -> meter.note(startBytes + (long) ((double) done / total * sizeBytes)));
    meter.add(startBytes + sizeBytes - meter.doneBytes());
  }
}
