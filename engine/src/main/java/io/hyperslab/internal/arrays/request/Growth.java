package io.hyperslab.internal.arrays.request;

import static java.util.Objects.requireNonNull;

import io.hyperslab.comm.Communicator;
import io.hyperslab.internal.arrays.chunk.Boxes;
import io.hyperslab.internal.arrays.format.Catalog;
import io.hyperslab.internal.arrays.format.Editor;
import io.hyperslab.internal.ranks.vote.Vote;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The shapes that variables need in order to hold some writes. For one thread at a time. */
public final class Growth {
  private final Map<Variable, Shape> shapes = new LinkedHashMap<>();
  private final Map<Variable, Region> coming = new HashMap<>();
  private final Map<Variable, Shape> before = new HashMap<>();

  /** Starts with nothing to grow. */
  public Growth() {}

  /** Notes what a write needs. */
  public void include(ArrayRequest write, Catalog catalog, Editor editor) throws IOException {
    Shape shape = catalog.shape(write.variable);
    boolean lacksSpace = lacksSpace(write, editor);
    long[] lengths = lacksSpace ? shape.lengths() : null;
    for (int axis = 0; axis < shape.rank(); axis++) {
      long end = write.end(axis);
      if (end > shape.length(axis)) {
        lengths = lengths == null ? shape.lengths() : lengths;
        lengths[axis] = end;
      }
    }
    if (lengths != null) {
      include(write.variable, Shape.of(lengths));
      Selection.Part first = write.selection.parts.getFirst();
      // Should the write fail, only the old shape tells what it left unfilled.
      if (first.cells() == null && !lacksSpace) {
        coming.put(write.variable, write.box(first));
        before.put(write.variable, shape);
      }
    }
  }

  private static boolean lacksSpace(ArrayRequest write, Editor editor) throws IOException {
    boolean lacks = false;
    if (editor.lacksSpace(write.variable)) {
      for (Selection.Part part : write.selection.parts) {
        lacks |= editor.lacksSpace(write.variable, write.box(part));
      }
    }
    return lacks;
  }

  /** Notes that a variable needs at least a shape. */
  public void include(Variable variable, Shape shape) {
    Shape known = shapes.put(variable, shape);
    if (known != null) {
      long[] lengths = shape.lengths();
      for (int axis = 0; axis < lengths.length; axis++) {
        lengths[axis] = Math.max(lengths[axis], known.length(axis));
      }
      shapes.put(variable, Shape.of(lengths));
    }
  }

  /** Notes all that another growth needs. */
  public void include(Growth other) {
    for (Map.Entry<Variable, Shape> each : other.shapes.entrySet()) {
      include(each.getKey(), each.getValue());
    }
  }

  /** Tells whether nothing must grow. */
  public boolean isEmpty() {
    return shapes.isEmpty();
  }

  /** Returns the new shape of each variable that must grow. */
  public Map<Variable, Shape> shapes() {
    return shapes;
  }

  /** Returns a box of some of them that this rank is about to write. */
  public Map<Variable, Region> coming() {
    return coming;
  }

  /** Returns the parts of a coming box that lie beyond its variable's old shape. They may meet. */
  public List<Region> spared(Variable variable) {
    Region box = requireNonNull(coming.get(variable));
    Shape old = requireNonNull(before.get(variable));
    var parts = new ArrayList<Region>();
    for (int axis = 0; axis < box.rank(); axis++) {
      long[] start = new long[box.rank()];
      long[] counts = box.shape().lengths();
      start[axis] =
          Math.clamp(
              Math.ceilDiv(old.length(axis) - box.start(axis), box.stride(axis)), 0, counts[axis]);
      counts[axis] -= start[axis];
      if (counts[axis] > 0) {
        parts.add(Boxes.part(box, Region.of(start, counts)));
      }
    }
    return parts;
  }

  /** Returns a hash of the shapes and their order. */
  public long hash() {
    long hash = 0;
    for (Map.Entry<Variable, Shape> each : shapes.entrySet()) {
      hash = Vote.hash(hash, each.getKey().path());
      for (int axis = 0; axis < each.getValue().rank(); axis++) {
        hash = Vote.hash(hash, each.getValue().length(axis));
      }
    }
    return hash;
  }

  /** Becomes what all ranks need together, in the same order on each. Collective. */
  public void share(Communicator ranks, Catalog catalog) throws IOException {
    var mine = new VariableNumbers();
    shapes.forEach((variable, shape) -> mine.add(variable, shape.lengths()));
    shapes.clear();
    for (byte[] theirs : ranks.allGather(mine.toArray())) {
      VariableNumbers.read(
          theirs, catalog, (variable, lengths) -> include(variable, Shape.of(lengths)));
    }
  }
}
