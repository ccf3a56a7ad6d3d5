package io.hyperslab.internal.arrays.request;

import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The elements of a request, in the order of its memory: large boxes, and lists of cells. */
public final class Selection {
  /** A box of this many elements is worth a layout of its own. */
  private static final int LEAST_BOX = 64;

  private static final int MOST_LISTED = 1 << 24;

  /**
   * Some of the elements, whose values follow each other in the memory.
   *
   * @param box the elements, or if they are cells a box that reaches as far
   */
  record Part(Region box, @Nullable Cells cells, long firstSlot, long slotCount) {}

  final List<Part> parts;

  /** The number of values in the memory, holes included. */
  final long slotCount;

  private Selection(List<Part> parts, long slotCount) {
    this.parts = parts;
    this.slotCount = slotCount;
  }

  /** Selects one region. */
  public static Selection of(Region region) {
    long count = region.elementCount();
    return new Selection(count == 0 ? List.of() : List.of(new Part(region, null, 0, count)), count);
  }

  /** Selects cells by their row-major indices, or none where one is negative. Keeps the array. */
  public static Selection of(Shape shape, long[] indices) {
    Cells cells = Cells.of(shape, indices);
    return new Selection(
        cells.count() == 0 ? List.of() : List.of(new Part(cells.hull(), cells, 0, indices.length)),
        indices.length);
  }

  /** Selects regions, which lie within a shape unless they are empty. */
  public static Selection of(Shape shape, List<Region> regions) {
    if (regions.size() == 1) {
      return of(regions.getFirst());
    }
    shape.elementCount(); // Refuses a shape whose indices would overflow.
    long[] strides = BoxLayouts.denseStrides(shape, 1);
    var parts = new ArrayList<Part>();
    long[] listed = new long[Math.min(regions.size(), MOST_LISTED) + LEAST_BOX];
    int count = 0;
    long slots = 0;
    for (Region region : regions) {
      long elements = region.elementCount();
      if (elements >= LEAST_BOX || count > MOST_LISTED) {
        addCells(shape, listed, count, slots, parts);
        count = 0;
      }
      if (elements >= LEAST_BOX) {
        parts.add(new Part(region, null, slots, elements));
      } else if (elements > 0) {
        listed =
            count + elements > listed.length ? Arrays.copyOf(listed, 2 * listed.length) : listed;
        count = list(region, strides, listed, count);
      }
      slots = Math.addExact(slots, elements);
    }
    addCells(shape, listed, count, slots, parts);
    return new Selection(parts, slots);
  }

  /** Appends a small region's indices: those of its last axes, repeated along each earlier one. */
  private static int list(Region region, long[] strides, long[] listed, int from) {
    listed[from] = BoxLayouts.offsetBytes(region, strides);
    int to = from + 1;
    for (int axis = strides.length - 1; axis >= 0; axis--) {
      int inner = to - from;
      for (int end = from + inner * (int) region.count(axis); to < end; to++) {
        listed[to] = listed[to - inner] + region.stride(axis) * strides[axis];
      }
    }
    return to;
  }

  private static void addCells(
      Shape shape, long[] listed, int count, long endSlot, List<Part> parts) {
    if (count > 0) {
      Cells cells = Cells.of(shape, Arrays.copyOf(listed, count));
      parts.add(new Part(cells.hull(), cells, endSlot - count, count));
    }
  }

  /** Returns the number of values in the memory, holes included. */
  public long slotCount() {
    return slotCount;
  }
}
