package io.hyperslab.aeron.rank;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;

/** Sees the three terms of one log as memory segments, with no allocation after the first lap. */
final class TermViews {
  private final List<MemorySegment> views = new ArrayList<>(3);
  private MemorySegment current = MemorySegment.NULL;
  private long startAddress;
  private long endAddress;

  /** Makes {@link #current} the term that holds this byte, and returns the byte's offset there. */
  long select(DirectBuffer buffer, int index) {
    long address = buffer.addressOffset() + index;
    if (address < startAddress || address >= endAddress) {
      current = viewOf(buffer, address);
      startAddress = current.address();
      endAddress = startAddress + current.byteSize();
    }
    return address - startAddress;
  }

  MemorySegment current() {
    return current;
  }

  private MemorySegment viewOf(DirectBuffer buffer, long address) {
    for (int i = 0; i < views.size(); i++) {
      MemorySegment view = views.get(i);
      if (address >= view.address() && address < view.address() + view.byteSize()) {
        return view;
      }
    }
    views.add(MemorySegment.ofBuffer(buffer.byteBuffer().duplicate().clear()));
    return views.getLast();
  }
}
