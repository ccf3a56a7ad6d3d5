package io.hyperslab.internal.storage;

import io.hyperslab.pack.RunVisitor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A buffer that stands for a range of the file, and knows which of its bytes matter. */
final class AssemblyBuffer implements RunVisitor {
  /** Reading a gap of up to this size is cheaper than another system call. */
  private static final int SIEVE_BYTES = 16 << 10;

  private final MemorySegment memory;

  /** A bit for each byte. */
  private final long[] marks;

  private int usedMarks;
  private long startBytes;

  AssemblyBuffer(MemorySegment memory) {
    this.memory = memory;
    marks = new long[(int) Math.ceilDiv(memory.byteSize(), Long.SIZE)];
  }

  MemorySegment memory() {
    return memory;
  }

  long startBytes() {
    return startBytes;
  }

  /** Moves the window, with nothing marked. */
  void moveTo(long offsetBytes) {
    startBytes = offsetBytes;
    Arrays.fill(marks, 0, usedMarks, 0);
    usedMarks = 0;
  }

  /** Marks a run of the file. */
  @Override
  public void visit(long offsetBytes, long lengthBytes) {
    int at = (int) (offsetBytes - startBytes);
    int last = at + (int) lengthBytes - 1;
    usedMarks = Math.max(usedMarks, (last >> 6) + 1);
    if (at >> 6 == last >> 6) {
      marks[at >> 6] |= (-1L << at) & (-1L >>> ~last);
      return;
    }
    marks[at >> 6] |= -1L << at;
    Arrays.fill(marks, (at >> 6) + 1, last >> 6, -1L);
    marks[last >> 6] |= -1L >>> ~last;
  }

  /** Marks cells of the file, which lie at ascending offsets from a base. */
  void mark(long baseBytes, int[] offsetsBytes, int first, int count, int cellBytes) {
    int shift = (int) (baseBytes - startBytes);
    long bits = -1L >>> -cellBytes;
    for (int i = first; i < first + count - 1; i++) {
      int at = shift + offsetsBytes[i];
      if ((at & 63) + cellBytes <= Long.SIZE) {
        marks[at >> 6] |= bits << at;
      } else {
        visit(startBytes + at, cellBytes);
      }
    }
    visit(baseBytes + offsetsBytes[first + count - 1], cellBytes);
  }

  private BitSet marked() {
    return BitSet.valueOf(LongBuffer.wrap(marks, 0, usedMarks));
  }

  /** Copies transfers that lie in the buffer's range, and marks what it stores. */
  void copy(boolean writing, List<Transfer> transfers) {
    for (Transfer transfer : transfers) {
      transfer.copy(writing, memory, startBytes);
      if (writing) {
        transfer.mark(this);
      }
    }
  }

  /** Writes the marked bytes, and never those between them. */
  void writeTo(FileHandle file) throws IOException {
    BitSet marked = marked();
    for (int from = marked.nextSetBit(0); from >= 0; ) {
      int to = marked.nextClearBit(from);
      file.write(startBytes + from, memory.asSlice(from, to - from));
      from = marked.nextSetBit(to);
    }
  }

  /** Reads the marked bytes, and short gaps between them. */
  void readFrom(Space file) throws IOException {
    BitSet marked = marked();
    for (int from = marked.nextSetBit(0); from >= 0; ) {
      int to;
      int next = from;
      do {
        to = marked.nextClearBit(next);
        next = marked.nextSetBit(to);
      } while (next >= 0 && next - to <= SIEVE_BYTES);
      file.read(startBytes + from, memory.asSlice(from, to - from));
      from = next;
    }
  }
}
