package io.hyperslab.pack;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The slabs that a concatenation consists of. None is empty or itself a concatenation. */
final class Parts {
  private final Slab[] leaves;
  private final long[] starts;

  Parts(Slab[] leaves) {
    this.leaves = leaves;
    starts = new long[leaves.length + 1];
    for (int i = 0; i < leaves.length; i++) {
      starts[i + 1] = starts[i] + leaves[i].sizeBytes();
    }
  }

  static Slab[] leavesOf(Slab[] slabs) {
    List<Slab> leaves = new ArrayList<>(slabs.length);
    for (Slab slab : slabs) {
      Parts parts = slab.parts();
      if (parts != null) {
        Collections.addAll(leaves, parts.leaves);
      } else if (slab.sizeBytes() > 0) {
        leaves.add(slab);
      }
    }
    return leaves.toArray(new Slab[0]);
  }

  int count() {
    return leaves.length;
  }

  Slab leaf(int index) {
    return leaves[index];
  }

  /** Returns a leaf's place in the packed stream; the index past the last gives the size. */
  long start(int index) {
    return starts[index];
  }

  int indexAt(long packedByte) {
    int found = Arrays.binarySearch(starts, packedByte);
    return found >= 0 ? found : -found - 2;
  }

  boolean isAlive() {
    for (Slab leaf : leaves) {
      if (!leaf.isAlive()) {
        return false;
      }
    }
    return true;
  }

  boolean isReadOnly() {
    for (Slab leaf : leaves) {
      if (leaf.isReadOnly()) {
        return true;
      }
    }
    return false;
  }

  boolean isAccessibleBy(Thread thread) {
    for (Slab leaf : leaves) {
      if (!leaf.isAccessibleBy(thread)) {
        return false;
      }
    }
    return true;
  }

  void requireUsable(long from, long length, boolean written) {
    for (int i = indexAt(from); starts[i] < from + length; i++) {
      Checks.usable(leaves[i].memory(), written);
    }
  }

  /** Packs or unpacks a range that is not empty. */
  void move(boolean pack, long from, MemorySegment packed, long at, long length, boolean swap) {
    for (int i = indexAt(from); starts[i] < from + length; i++) {
      long first = Math.max(from, starts[i]);
      long bytes = Math.min(from + length, starts[i + 1]) - first;
      LeafCopies.move(leaves[i], pack, first - starts[i], packed, at + first - from, bytes, swap);
    }
  }

  Slab[] typedAs(Primitive primitive) {
    Slab[] typed = new Slab[leaves.length];
    for (int i = 0; i < leaves.length; i++) {
      typed[i] = leaves[i].typedAs(primitive);
    }
    return typed;
  }

  Slab[] slices(long fromByte, long lengthBytes) {
    int first = indexAt(fromByte);
    Slab[] slices = new Slab[indexAt(fromByte + lengthBytes - 1) - first + 1];
    for (int i = first; i < first + slices.length; i++) {
      long from = Math.max(fromByte, starts[i]);
      long end = Math.min(fromByte + lengthBytes, starts[i + 1]);
      slices[i - first] = leaves[i].slice(from - starts[i], end - from);
    }
    return slices;
  }
}
