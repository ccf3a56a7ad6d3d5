package io.hyperslab.internal.storage;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/** A buffer that stands for a range of the file, and knows which of its bytes matter. */
final class AssemblyBuffer {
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

  void mark(int at, int lengthBytes) {
    marked.set(at, at + lengthBytes);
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
  void readFrom(FileHandle file) throws IOException {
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
