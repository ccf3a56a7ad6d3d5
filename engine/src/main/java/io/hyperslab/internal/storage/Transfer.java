package io.hyperslab.internal.storage;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.nio.ByteOrder;

/**
 * One copy between memory and a file, in either direction. A byte swap follows the layout's
 * primitive if it has just one that is wider than a byte, and otherwise the memory's primitives.
 *
 * @param offsetBytes where in the file the layout is placed
 * @param layout one item that selects the file's bytes
 * @param skipBytes how much of the layout's packed stream precedes the memory's first byte
 * @param memory the data, in native order
 */
public record Transfer(
    long offsetBytes, Datatype layout, long skipBytes, Slab memory, ByteOrder fileOrder) {
  /** Checks that the layout holds the memory and lies inside a possible file. */
  public Transfer {
    if (skipBytes < 0 || memory.sizeBytes() > layout.sizeBytes() - skipBytes) {
      throw mismatch(layout.sizeBytes() - skipBytes, memory);
    }
    if (memory.sizeBytes() > 0) {
      Storage.requireRange(offsetBytes + layout.trueLowerBoundBytes(), layout.trueExtentBytes());
      if (!fileOrder.equals(ByteOrder.nativeOrder())) {
        memory = typedLike(layout, memory);
      }
    }
  }

  /** A transfer of all that the layout selects. */
  public Transfer(long offsetBytes, Datatype layout, Slab memory, ByteOrder fileOrder) {
    if (layout.sizeBytes() != memory.sizeBytes()) {
      throw mismatch(layout.sizeBytes(), memory);
    }
    this(offsetBytes, layout, 0, memory, fileOrder);
  }

  /** Returns the memory such that packing it in the file's order gives the layout's bytes. */
  public static Slab typedLike(Datatype layout, Slab memory) {
    Primitive stored = layout.primitive().orElse(null);
    Primitive held = memory.primitive().orElse(null);
    if (stored == null && held != null && memory.sizeBytes() > 0) {
      throw new IllegalArgumentException(
          "to swap the bytes of mixed primitives the memory must be typed likewise, not as "
              + held);
    }
    return stored == null || stored == held || stored.sizeBytes() == 1
        ? memory
        : memory.typedAs(stored);
  }

  private static IllegalArgumentException mismatch(long selectedBytes, Slab memory) {
    return new IllegalArgumentException(
        "the file layout selects %d bytes, but the memory holds %d"
            .formatted(selectedBytes, memory.sizeBytes()));
  }

  boolean swaps() {
    return !fileOrder.equals(ByteOrder.nativeOrder());
  }

  /** Returns the memory of a range of the layout's packed stream. */
  Slab memoryOf(long packedByte, long lengthBytes) {
    return memory.slice(packedByte - skipBytes, lengthBytes);
  }

  /** Returns where a byte of the layout's packed stream lies in the file. */
  long offsetOf(long packedByte) {
    return offsetBytes + layout.offsetBytesOf(packedByte);
  }
}
