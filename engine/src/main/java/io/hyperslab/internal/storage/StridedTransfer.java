package io.hyperslab.internal.storage;

import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.RunVisitor;
import io.hyperslab.pack.Slab;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A transfer whose bytes in the file are a range of a datatype's packed stream. */
final class StridedTransfer extends Transfer {
  private static final ByteOrder NATIVE = ByteOrder.nativeOrder();

  private final long offsetBytes;
  private final Datatype layout;
  private final long skipBytes;
  private final Slab memory;
  private final ByteOrder order;

  private StridedTransfer(
      long offsetBytes,
      Datatype layout,
      long skipBytes,
      Slab memory,
      ByteOrder order,
      long startBytes,
      long endBytes,
      long runs) {
    super(startBytes, endBytes, memory.sizeBytes(), runs);
    this.offsetBytes = offsetBytes;
    this.layout = layout;
    this.skipBytes = skipBytes;
    this.memory = memory;
    this.order = order;
  }

  static StridedTransfer between(
      long offsetBytes, Datatype layout, long skipBytes, Slab memory, ByteOrder order) {
    long sizeBytes = memory.sizeBytes();
    long start = offsetBytes + layout.offsetBytesOf(skipBytes);
    long end = offsetBytes + layout.offsetBytesOf(skipBytes + sizeBytes - 1) + 1;
    long runs =
        end - start == sizeBytes
            ? 1
            : Math.ceilDiv(sizeBytes, Math.max(1, layout.sizeBytes() / layout.runCount()));
    return new StridedTransfer(offsetBytes, layout, skipBytes, memory, order, start, end, runs);
  }

  private boolean isRun() {
    return endBytes - startBytes == sizeBytes;
  }

  @Override
  public void copy(boolean writing, MemorySegment image, long originBytes) {
    if (isRun()) {
      move(writing, image, startBytes - originBytes);
      return;
    }
    Slab file = layout.partOver(image, offsetBytes - originBytes, skipBytes, sizeBytes);
    // Calling the memory the foreign side makes a swap follow its primitives.
    if (writing) {
      Slab.copy(memory, order, file, NATIVE);
    } else {
      Slab.copy(file, NATIVE, memory, order);
    }
  }

  @Override
  public void repeat(MemorySegment pattern) {
    for (long done = 0; done < sizeBytes; done += pattern.byteSize()) {
      memory.unpack(done, pattern, 0, Math.min(pattern.byteSize(), sizeBytes - done), order);
    }
  }

  @Override
  void move(boolean writing, MemorySegment packed, long atBytes) {
    if (writing) {
      memory.pack(0, packed, atBytes, sizeBytes, order);
    } else {
      memory.unpack(0, packed, atBytes, sizeBytes, order);
    }
  }

  /** Visits the runs of the packed stream's start, by their offsets in the file. */
  void forEachRun(long lengthBytes, RunVisitor visitor) {
    if (isRun()) {
      visitor.visit(startBytes, lengthBytes);
    } else {
      layout.forEachRun(
          1, skipBytes, lengthBytes, (at, bytes) -> visitor.visit(offsetBytes + at, bytes));
    }
  }

  @Override
  void mark(AssemblyBuffer buffer) {
    forEachRun(sizeBytes, buffer);
  }

  @Override
  long firstRunBytes() {
    return isRun() ? sizeBytes : runBytesFrom(layout, skipBytes, sizeBytes);
  }

  /** Returns how many bytes of a layout are contiguous from a packed byte on, up to a limit. */
  static long runBytesFrom(Datatype layout, long packedByte, long limitBytes) {
    long offsetBytes = layout.offsetBytesOf(packedByte);
    long low = 1;
    for (long high = limitBytes; low < high; ) {
      long length = (low + high + 1) >>> 1;
      if (layout.offsetBytesOf(packedByte + length - 1) == offsetBytes + length - 1) {
        low = length;
      } else {
        high = length - 1;
      }
    }
    return low;
  }

  @Override
  @Nullable MemorySegment verbatim() {
    MemorySegment segment = order.equals(NATIVE) ? memory.contiguous().orElse(null) : null;
    return segment != null && segment.isNative() ? segment : null;
  }

  @Override
  public Transfer slice(long fromByte, long lengthBytes) {
    if (lengthBytes == sizeBytes) {
      return this;
    }
    Slab part = memory.slice(fromByte, lengthBytes);
    return adopt(between(offsetBytes, layout, skipBytes + fromByte, part, order));
  }

  @Override
  @SuppressWarnings("deprecation") // It is deprecated only for users.
  void split(long limitBytes, Collection<Transfer> below, Collection<Transfer> above) {
    long headBytes =
        isRun()
            ? limitBytes - startBytes
            : layout.bytesBelow(limitBytes - offsetBytes, skipBytes, sizeBytes);
    below.add(slice(0, headBytes));
    above.add(slice(headBytes, sizeBytes - headBytes));
  }
}
