package io.hyperslab.internal.arrays.chunk;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The layouts of boxes in arrays. Equal boxes at different places share a datatype, so that step
 * after step, and chunk after chunk, builds none. Any thread may call.
 */
public final class BoxLayouts {
  private static final int SLOT_BITS = 7;

  /** Entries are immutable, so threads may race. */
  private static final @Nullable Entry[] RECENT = new Entry[1 << SLOT_BITS];

  @SuppressWarnings("ArrayRecordComponent") // never changed or compared whole
  private record Entry(Primitive unit, long[] key, Datatype layout) {}

  private BoxLayouts() {}

  /** Returns the distance between neighbours along each axis of a row-major array. */
  public static long[] denseStrides(Shape array, long elementBytes) {
    long[] stridesBytes = new long[array.rank()];
    long stride = elementBytes;
    for (int axis = stridesBytes.length - 1; axis >= 0; axis--) {
      stridesBytes[axis] = stride;
      stride *= array.length(axis);
    }
    return stridesBytes;
  }

  /** Returns where a box's first element lies. */
  public static long offsetBytes(Region box, long[] stridesBytes) {
    long offsetBytes = 0;
    for (int axis = 0; axis < stridesBytes.length; axis++) {
      offsetBytes += box.start(axis) * stridesBytes[axis];
    }
    return offsetBytes;
  }

  /** Returns a box's layout from its first element on, where an element is a run of one unit. */
  public static Datatype of(Region box, long[] stridesBytes, Primitive unit, long elementBytes) {
    long[] key = new long[2 * stridesBytes.length + 1];
    long hash = elementBytes;
    for (int axis = 0; axis < stridesBytes.length; axis++) {
      long count = box.count(axis);
      key[2 * axis] = count;
      key[2 * axis + 1] = count == 1 ? 0 : box.stride(axis) * stridesBytes[axis];
      hash = (hash * 1021 + count) * 1021 + key[2 * axis + 1];
    }
    key[key.length - 1] = elementBytes;
    int slot = (int) ((hash * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
    Entry known = RECENT[slot];
    if (known != null && known.unit == unit && Arrays.equals(known.key, key)) {
      return known.layout;
    }
    Datatype layout = Datatype.contiguous(elementBytes / unit.sizeBytes(), unit);
    for (int axis = stridesBytes.length - 1; axis >= 0; axis--) {
      if (key[2 * axis] != 1) {
        layout = Datatype.hvector(key[2 * axis], 1, key[2 * axis + 1], layout);
      }
    }
    RECENT[slot] = new Entry(unit, key, layout);
    return layout;
  }
}
