package io.hyperslab.file;

import io.hyperslab.internal.storage.Storage;
import io.hyperslab.internal.storage.Transfer;
import io.hyperslab.pack.Slab;
import java.io.IOException;
import java.util.List;

/**
 * A read or a write whose arguments have been checked.
 *
 * @param first the element at which it begins
 * @param count the elements asked for
 */
record Call(boolean writing, View view, long first, long count, Slab memory) {
  /** Checks a call, which begins at element 0 until it is placed. */
  static Call of(boolean writing, View view, Slab memory) {
    long count = view.count(memory);
    if (!writing && count > 0 && memory.isReadOnly()) {
      throw new IllegalArgumentException("cannot read into read-only memory");
    }
    return new Call(writing, view, 0, count, view.typed(memory)).at(0);
  }

  Call at(long element) {
    if (writing || view.fileType().sizeBytes() > 0) {
      view.requireRoom(element, count);
    }
    return new Call(writing, view, element, count, memory);
  }

  /** Returns the copy to make, if any. A read stops at the last whole element of the file. */
  List<Transfer> plan(Storage storage) throws IOException {
    long elementBytes = view.elementType().sizeBytes();
    long elements =
        writing || count == 0
            ? count
            : Math.clamp(view.bytesWithin(storage.sizeBytes()) / elementBytes - first, 0, count);
    return elements == 0
        ? List.of()
        : List.of(view.transfer(first, memory.slice(0, elements * elementBytes)));
  }

  /** Returns how many elements a plan of this call moves. */
  long countOf(List<Transfer> plan) {
    return plan.isEmpty() ? 0 : plan.getFirst().sizeBytes() / view.elementType().sizeBytes();
  }
}
