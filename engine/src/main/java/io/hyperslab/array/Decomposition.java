package io.hyperslab.array;

import io.hyperslab.internal.arrays.request.ArrayRequest;
import io.hyperslab.internal.arrays.request.Selection;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Variable;
import java.util.List;

/**
 * One rank's cells of a shape, in the order in which its memory holds their values. Build it once:
 * it then serves every variable and record of that shape, in any file, for writing and for reading.
 * It is immutable, and any thread may use it.
 *
 * <p>Each rank builds its own, and none is told of another's. Cells that no rank has stay as they
 * are. A cell that a rank lists twice is read into both places, and written from the later.
 *
 * {@snippet lang = java:
 * Decomposition mine = Decomposition.of(Shape.of(levels, columns), flatIndices);
 * batch.write(temperature, record, mine, Slab.of(values));
 * }
 */
public final class Decomposition {
  /** As an index, marks a value in the memory that belongs to no cell, and is left alone. */
  public static final int HOLE = -1;

  private final Shape shape;
  private final Selection selection;

  private Decomposition(Shape shape, Selection selection) {
    this.shape = shape;
    this.selection = selection;
  }

  /**
   * Takes cells by their row-major indices, counted from 0, in any order.
   *
   * @throws IndexOutOfBoundsException if one is neither in the shape nor {@link #HOLE}
   */
  public static Decomposition of(Shape shape, long[] flatIndices) {
    return owning(shape, flatIndices.clone());
  }

  /** As {@link #of(Shape, long[])}. */
  public static Decomposition of(Shape shape, int[] flatIndices) {
    long[] wide = new long[flatIndices.length];
    for (int slot = 0; slot < wide.length; slot++) {
      wide[slot] = flatIndices[slot];
    }
    return owning(shape, wide);
  }

  /**
   * Takes regions, whose values lie end to end.
   *
   * @throws IndexOutOfBoundsException if one does not lie in the shape
   */
  public static Decomposition of(Shape shape, List<Region> regions) {
    for (Region region : regions) {
      if (!region.isEmpty() || region.rank() != shape.rank()) {
        region.requireWithin(shape);
      }
    }
    return new Decomposition(shape, Selection.of(shape, regions));
  }

  /** Takes one rank's block of a shape that is split over a grid, as {@link Shape#block} does. */
  public static Decomposition block(Shape shape, Shape grid, int rank) {
    return new Decomposition(shape, Selection.of(shape.block(grid, rank)));
  }

  private static Decomposition owning(Shape shape, long[] indices) {
    long cells = shape.elementCount();
    for (int slot = 0; slot < indices.length; slot++) {
      if (indices[slot] < HOLE || indices[slot] >= cells) {
        throw new IndexOutOfBoundsException(
            "index %s of the decomposition is %s, but the shape %s has the cells 0 to %s, and a hole is %s"
                .formatted(slot, indices[slot], shape, cells - 1, HOLE));
      }
    }
    return new Decomposition(shape, Selection.of(shape, indices));
  }

  /** Returns the shape whose cells these are. */
  public Shape shape() {
    return shape;
  }

  /** Returns how many values the memory holds, holes included. */
  public long elementCount() {
    return selection.slotCount();
  }

  /** Returns the request for these cells of a whole variable. */
  ArrayRequest request(Variable variable, Slab memory, boolean writing) {
    requireShape(variable, 0);
    return ArrayRequest.of(variable, selection, ArrayRequest.NO_RECORD, memory, writing);
  }

  /** Returns the request for these cells at one index of a variable's first axis. */
  ArrayRequest request(Variable variable, long record, Slab memory, boolean writing) {
    requireShape(variable, 1);
    long records = variable.dimensions().getFirst().fixedLength().orElse(Long.MAX_VALUE);
    if (record < 0 || record >= records) {
      throw new IndexOutOfBoundsException(variable + " cannot have a record " + record);
    }
    return ArrayRequest.of(variable, selection, record, memory, writing);
  }

  /**
   * An unlimited axis takes any length: a write grows it, and a read is checked when it is made.
   */
  private void requireShape(Variable variable, int skippedAxes) {
    boolean fits = variable.rank() == shape.rank() + skippedAxes;
    for (int axis = 0; fits && axis < shape.rank(); axis++) {
      long length = shape.length(axis);
      fits = variable.dimensions().get(axis + skippedAxes).fixedLength().orElse(length) == length;
    }
    if (!fits) {
      boolean lacksRecord = skippedAxes == 0 && variable.rank() == shape.rank() + 1;
      throw new IllegalArgumentException(
          "the decomposition's shape %s is not that of %s%s%s"
              .formatted(
                  shape,
                  skippedAxes == 0 ? "" : "a record of ",
                  variable,
                  lacksRecord ? "; to take one record, give its index" : ""));
    }
  }

  @Override
  public String toString() {
    return elementCount() + " values of the shape " + shape;
  }
}
