package io.hyperslab.internal.storage;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * One copy between memory and bytes of a file that ascend, in either direction. Its bytes, in the
 * file's order, form its packed stream. A transfer belongs to one call.
 */
public abstract sealed class Transfer permits StridedTransfer, CellTransfer {
  final long startBytes;
  final long endBytes;
  final long sizeBytes;

  /** The number of contiguous runs in the file, or somewhat more. */
  final long runs;

  /** The place in the call; where transfers overlap, the later one is written last. */
  int sequence;

  Transfer(long startBytes, long endBytes, long sizeBytes, long runs) {
    this.startBytes = startBytes;
    this.endBytes = endBytes;
    this.sizeBytes = sizeBytes;
    this.runs = runs;
  }

  /** Returns the transfer of all that one item of a layout selects. */
  public static Transfer of(long offsetBytes, Datatype layout, Slab memory, ByteOrder fileOrder) {
    if (layout.sizeBytes() != memory.sizeBytes()) {
      throw new IllegalArgumentException(
          "the file layout selects %d bytes, but the memory holds %d"
              .formatted(layout.sizeBytes(), memory.sizeBytes()));
    }
    return of(offsetBytes, layout, 0, memory, fileOrder);
  }

  /**
   * Returns the transfer of part of a layout. A byte swap follows the layout's primitive if it has
   * just one that is wider than a byte, and otherwise the memory's primitives.
   *
   * @param offsetBytes where in the file the layout is placed
   * @param layout one item that selects the file's bytes, and ascends
   * @param skipBytes how much of the layout's packed stream precedes the memory's first byte
   * @param memory the data, in native order; not empty
   */
  public static Transfer of(
      long offsetBytes, Datatype layout, long skipBytes, Slab memory, ByteOrder fileOrder) {
    Storage.requireRange(offsetBytes + layout.trueLowerBoundBytes(), layout.trueExtentBytes());
    if (!layout.isAscending()) {
      throw new IllegalArgumentException("a file's layout must ascend, unlike " + layout);
    }
    Slab typed = fileOrder.equals(ByteOrder.nativeOrder()) ? memory : typedLike(layout, memory);
    return StridedTransfer.between(offsetBytes, layout, skipBytes, typed, fileOrder);
  }

  /** Returns the transfer of bytes as they are, to or from one run of the file. */
  public static Transfer of(long offsetBytes, Slab memory) {
    Datatype run = Datatype.contiguous(memory.sizeBytes(), Primitive.BYTE);
    return of(offsetBytes, run, 0, memory, ByteOrder.nativeOrder());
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

  /** Returns the end of the last byte in the file. */
  public final long endBytes() {
    return endBytes;
  }

  /** Returns how many bytes are moved. */
  public final long sizeBytes() {
    return sizeBytes;
  }

  /** Copies between the memory and an image of the file that starts at {@code originBytes}. */
  public abstract void copy(boolean writing, MemorySegment image, long originBytes);

  /** Fills the memory from a pattern of stored elements, as if the file held it over and over. */
  public abstract void repeat(MemorySegment pattern);

  /** Copies between the memory and the packed stream, in the file's byte order. */
  abstract void move(boolean writing, MemorySegment packed, long atBytes);

  /** Marks the bytes in a buffer that holds them all. */
  abstract void mark(AssemblyBuffer buffer);

  /** Returns the length of the first run, or somewhat less. */
  abstract long firstRunBytes();

  /** Returns the memory, if it lies off the heap just as the file holds it. */
  abstract @Nullable MemorySegment verbatim();

  /** Returns a range of the packed stream, which for cells must hold whole ones. */
  public abstract Transfer slice(long fromByte, long lengthBytes);

  /** Divides the transfer at a file offset that lies inside it, and adds the parts to either. */
  abstract void split(long limitBytes, Collection<Transfer> below, Collection<Transfer> above);

  /** Returns all after some of the packed stream, or null if that is nothing. */
  final @Nullable Transfer after(long doneBytes) {
    return doneBytes == sizeBytes ? null : slice(doneBytes, sizeBytes - doneBytes);
  }

  /** Gives a part this transfer's place in the call. */
  final Transfer adopt(Transfer part) {
    part.sequence = sequence;
    return part;
  }
}
