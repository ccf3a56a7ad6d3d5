package io.hyperslab.internal.storage;

import static java.util.Objects.requireNonNull;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A transfer of single elements, each with its own place in the file and in the memory. The places
 * are primitive arrays that many transfers share, and that nobody changes.
 */
public final class CellTransfer extends Transfer {
  private final CellSide file;
  private final CellSide memory;
  private final Primitive unit;
  private final int cellBytes;
  private final int count;

  CellTransfer(CellSide file, CellSide memory, Primitive unit, int cellBytes, int count) {
    super(file.offsetOf(0), file.offsetOf(count - 1) + cellBytes, (long) count * cellBytes, count);
    this.file = file;
    this.memory = memory;
    this.unit = unit;
    this.cellBytes = cellBytes;
    this.count = count;
  }

  /**
   * A range of two lists of places.
   *
   * @param offsetsBytes each cell's place in the file, from some base; ascending, and under 2^30
   * @param commonBytes a power of two of which every offset is a multiple
   * @param slots each cell's index in the memory
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  public record Places(int[] offsetsBytes, int commonBytes, int[] slots, int from, int to) {
    /** Returns the transfer of cells that are each a run of {@code unit}. */
    public Transfer transfer(
        long baseBytes, MemorySegment memory, Primitive unit, int cellBytes, ByteOrder fileOrder) {
      Storage.requireRange(baseBytes, (long) offsetsBytes[to - 1] + cellBytes);
      return new CellTransfer(
          new CellSide(
              MemorySegment.NULL,
              baseBytes,
              offsetsBytes,
              from,
              1,
              fileOrder,
              commonBytes >= cellBytes),
          new CellSide(memory, 0, slots, from, cellBytes, ByteOrder.nativeOrder(), true),
          unit,
          cellBytes,
          to - from);
    }
  }

  CellSide file() {
    return file;
  }

  int cellBytes() {
    return cellBytes;
  }

  @Override
  public void copy(boolean writing, MemorySegment image, long originBytes) {
    exchange(writing, file.in(image, originBytes));
  }

  @Override
  public void repeat(MemorySegment pattern) {
    exchange(false, CellSide.inOrder(pattern, 0, 0, file.order()));
  }

  @Override
  void move(boolean writing, MemorySegment packed, long atBytes) {
    exchange(writing, CellSide.inOrder(packed, atBytes, cellBytes, file.order()));
  }

  private void exchange(boolean writing, CellSide stored) {
    CellCopy.copy(
        writing ? memory : stored,
        writing ? stored : memory,
        count,
        cellBytes,
        (int) unit.sizeBytes());
  }

  @Override
  void mark(AssemblyBuffer buffer) {
    buffer.mark(file.baseBytes(), requireNonNull(file.places()), file.first(), count, cellBytes);
  }

  @Override
  long firstRunBytes() {
    return cellBytes;
  }

  @Override
  @Nullable MemorySegment verbatim() {
    return null;
  }

  @Override
  public Transfer slice(long fromByte, long lengthBytes) {
    return cells((int) (fromByte / cellBytes), (int) ((fromByte + lengthBytes) / cellBytes));
  }

  private Transfer cells(int from, int to) {
    return adopt(new CellTransfer(file.from(from), memory.from(from), unit, cellBytes, to - from));
  }

  /** Returns one cell as a transfer that can be divided at any byte. */
  Transfer cell(int index) {
    long units = cellBytes / unit.sizeBytes();
    Slab value = unit.over(memory.segment(), memory.offsetOf(index), units);
    return adopt(of(file.offsetOf(index), Datatype.contiguous(units, unit), value, file.order()));
  }

  @Override
  void split(long limitBytes, Collection<Transfer> below, Collection<Transfer> above) {
    int whole = 0;
    for (int high = count; whole < high; ) {
      int middle = (whole + high) >>> 1;
      if (file.offsetOf(middle) + cellBytes <= limitBytes) {
        whole = middle + 1;
      } else {
        high = middle;
      }
    }
    if (whole > 0) {
      below.add(cells(0, whole));
    }
    int next = whole;
    while (next < count && file.offsetOf(next) < limitBytes) {
      cell(next++).split(limitBytes, below, above);
    }
    if (next < count) {
      above.add(cells(next, count));
    }
  }
}
