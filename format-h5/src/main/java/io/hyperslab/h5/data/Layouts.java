package io.hyperslab.h5.data;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * The layouts of boxes in one array. Equal boxes at different places share a datatype, so that a
 * read over many chunks builds few of them. One thread at a time uses an instance.
 */
public final class Layouts {
  private static final int MOST_KEPT = 256;

  private final Datatype element;
  private final Shape array;
  private final Map<Region, Datatype> known = new HashMap<>();

  public Layouts(Datatype element, Shape array) {
    this.element = element;
    this.array = array;
  }

  /** Returns where a box's first element lies in the array. */
  public long offsetBytes(Region box) {
    return Boxes.firstIndex(box, array) * element.extentBytes();
  }

  /** Returns a box's layout, counted from its first element. */
  public Datatype of(Region box) {
    if (known.size() == MOST_KEPT) {
      known.clear();
    }
    return known.computeIfAbsent(
        Boxes.atOrigin(box), key -> Datatype.subarray(element, array, key));
  }

  /** Returns a box of the array that {@code memory} holds. */
  public Slab over(MemorySegment memory, Region box) {
    return of(box).over(memory, offsetBytes(box), 1);
  }
}
