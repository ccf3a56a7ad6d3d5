package io.hyperslab.internal.storage;

import io.hyperslab.pack.RunVisitor;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;

/** A buffer that stands for a range of the file, and knows which of its bytes matter. */
final class AssemblyBuffer implements RunVisitor {
  /** Reading a gap of up to this size is cheaper than another system call. */
  private static final int SIEVE_BYTES = 16 << 10;

  private final MemorySegment memory;
  private final BitSet marked = new BitSet();
  private long startBytes;

  AssemblyBuffer(MemorySegment memory) {
    this.memory = memory;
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
    marked.clear();
  }

  /** Marks a run of the file. */
  @Override
  public void visit(long offsetBytes, long lengthBytes) {
    int at = (int) (offsetBytes - startBytes);
    marked.set(at, at + (int) lengthBytes);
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
    for (int from = marked.nextSetBit(0); from >= 0; ) {
      int to = marked.nextClearBit(from);
      file.write(startBytes + from, memory.asSlice(from, to - from));
      from = marked.nextSetBit(to);
    }
  }

  /** Reads the marked bytes, and short gaps between them. */
  void readFrom(Space file) throws IOException {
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
