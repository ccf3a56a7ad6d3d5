package io.hyperslab.array;

import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Regions;
import io.hyperslab.internal.arrays.request.Selection;
import io.hyperslab.internal.arrays.request.Staging;
import io.hyperslab.internal.ranks.vote.Agreement;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Turns the arguments of reads and writes into checked requests of one file. Any thread may call.
 */
final class Requests {
  private static final int MOST_LISTS = 8;

  /** A list of regions, compiled for variables with these limits on their axes. */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared whole
  private record Compiled(Object[] regions, long[] limits, Selection selection) {}

  private final Session session;

  /** Programs write variable after variable through the same few lists. */
  private volatile List<Compiled> recent = List.of();

  Requests(Session session) {
    this.session = session;
  }

  ArrayRequest of(Variable variable, Region region, Slab memory, boolean writing)
      throws IOException {
    return make(variable, writing, own -> ArrayRequest.of(own, region, memory, writing));
  }

  ArrayRequest of(Variable variable, Region region, Object[] nested, boolean writing)
      throws IOException {
    return make(
        variable,
        writing,
        own -> ArrayRequest.of(own, region, NestedArrays.slab(nested, region), writing));
  }

  ArrayRequest of(Variable variable, List<Region> regions, Slab memory, boolean writing)
      throws IOException {
    return make(
        variable,
        writing,
        own -> ArrayRequest.of(own, select(own, regions), ArrayRequest.NO_RECORD, memory, writing));
  }

  ArrayRequest of(Variable variable, Decomposition cells, Slab memory, boolean writing)
      throws IOException {
    return make(variable, writing, own -> cells.request(own, memory, writing));
  }

  ArrayRequest of(Variable variable, long record, Decomposition cells, Slab memory, boolean writing)
      throws IOException {
    return make(variable, writing, own -> cells.request(own, record, memory, writing));
  }

  ArrayRequest whole(Variable variable, Slab source) throws IOException {
    try (Session.Entry _ = session.enter(false)) {
      return make(variable, true, own -> ArrayRequest.of(own, filledBy(own, source), source, true));
    }
  }

  /** Returns all of a variable, once its one unlimited axis has grown to hold the memory. */
  private Region filledBy(Variable variable, Slab memory) throws IOException {
    Shape shape = session.container().shape(variable);
    long[] lengths = shape.lengths();
    Primitive held = memory.primitive().orElse(Primitive.BYTE);
    Datatype element =
        held != Primitive.BYTE && variable.type().primitive().isPresent()
            ? held
            : variable.type().datatype().orElse(null);
    long recordBytes = element == null ? 0 : element.sizeBytes();
    int growing = -1;
    for (int axis = 0; axis < lengths.length; axis++) {
      if (!variable.dimensions().get(axis).isUnlimited()) {
        recordBytes = Math.multiplyExact(recordBytes, lengths[axis]);
      } else if (growing < 0) {
        growing = axis;
      } else {
        return shape.whole();
      }
    }
    if (growing < 0 || recordBytes == 0) {
      return shape.whole();
    }
    if (memory.sizeBytes() % recordBytes != 0) {
      throw new IllegalArgumentException(
          "%s: the memory holds %s bytes, which is no whole number of records of %s bytes"
              .formatted(variable, memory.sizeBytes(), recordBytes));
    }
    lengths[growing] = Math.max(lengths[growing], memory.sizeBytes() / recordBytes);
    return Shape.of(lengths).whole();
  }

  private interface Maker {
    ArrayRequest apply(Variable own) throws IOException;
  }

  private ArrayRequest make(Variable variable, boolean writing, Maker maker) throws IOException {
    try {
      Variable own = own(variable);
      if (writing) {
        session.requireWritable();
      }
      return maker.apply(own);
    } catch (IOException | RuntimeException e) {
      if (writing) {
        session.noteFailure(e);
      }
      throw e;
    }
  }

  /** Returns the file's own variable. Only the first request for it waits for started work. */
  Variable own(Variable variable) throws IOException {
    StartedWork work = session.started();
    Variable own = work == null ? null : work.variable(variable.path());
    if (own == null) {
      try (Session.Entry _ = session.enter(false)) {
        own = session.variable(variable.path());
        if (work != null) {
          work.remember(own);
        }
      }
    }
    return own;
  }

  private Selection select(Variable variable, List<Region> regions) {
    long[] limits = new long[variable.rank()];
    for (int axis = 0; axis < limits.length; axis++) {
      limits[axis] = variable.dimensions().get(axis).fixedLength().orElse(Long.MAX_VALUE);
    }
    Object[] given = regions.toArray();
    List<Compiled> known = recent;
    for (Compiled each : known) {
      if (Arrays.equals(each.limits, limits) && Arrays.equals(each.regions, given)) {
        return each.selection;
      }
    }
    Selection selection = Selection.of(extent(variable, limits, regions), regions);
    var more = new ArrayList<>(known.subList(0, Math.min(known.size(), MOST_LISTS - 1)));
    more.addFirst(new Compiled(given, limits, selection));
    recent = more;
    return selection;
  }

  /** Returns the least shape that holds the regions, which must fit the variable. */
  private static Shape extent(Variable variable, long[] limits, List<Region> regions) {
    long[] ends = new long[limits.length];
    for (Region region : regions) {
      if (region.rank() != ends.length) {
        Regions.requireFits(variable, region);
      }
      for (int axis = region.isEmpty() ? ends.length : 0; axis < ends.length; axis++) {
        ends[axis] = Math.max(ends[axis], region.end(axis));
        if (ends[axis] > limits[axis]) {
          Regions.requireFits(variable, region);
        }
      }
    }
    return Shape.of(ends);
  }

  /** Makes one request and carries it out. In a collective call, a refusal reaches every rank. */
  void run(boolean writing, boolean collective, Agreement.Task<ArrayRequest> maker)
      throws IOException {
    List<ArrayRequest> one = List.of();
    Exception refusal = null;
    try {
      one = List.of(maker.call());
    } catch (IOException | RuntimeException e) {
      refusal = e;
    }
    List<ArrayRequest> none = List.of();
    var staging = new Staging(session.staged());
    try {
      new DataCalls(session, writing ? one : none, writing ? none : one, staging)
          .run(collective, refusal);
    } finally {
      staging.release();
    }
  }
}
