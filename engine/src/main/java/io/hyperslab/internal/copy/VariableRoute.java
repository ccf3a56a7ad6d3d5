package io.hyperslab.internal.copy;

import io.hyperslab.array.Batch;
import io.hyperslab.internal.arrays.chunk.BoxLayouts;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The way of one variable's values into a copy. Each variable is as its own file describes it. */
public record VariableRoute(Variable source, Cut cut, Variable target) {
  /** Returns the size of an element in memory, or 0 if it has no fixed size. */
  long elementBytes() {
    return source.type().datatype().map(Datatype::sizeBytes).orElse(0L);
  }

  /** Returns the size of the values. A sparse variable's may be more than any file holds. */
  long sizeBytes() {
    double sizeBytes = (double) cut.shape().elementCount() * elementBytes();
    return sizeBytes < Long.MAX_VALUE / 2.0
        ? cut.shape().elementCount() * elementBytes()
        : Long.MAX_VALUE / 2;
  }

  /** Posts the reads that fill memory with a box of the copy. */
  void read(Batch reads, Region box, MemorySegment memory) throws IOException {
    List<Cut.Part> parts = cut.parts(box);
    if (parts.size() == 1) {
      reads.read(source, parts.getFirst().source(), memory);
      return;
    }
    long[] stridesBytes = BoxLayouts.denseStrides(box.shape(), elementBytes());
    for (Cut.Part part : parts) {
      Datatype layout = BoxLayouts.of(part.inBox(), stridesBytes, Primitive.BYTE, elementBytes());
      long offsetBytes = BoxLayouts.offsetBytes(part.inBox(), stridesBytes);
      reads.read(source, part.source(), layout.over(memory, offsetBytes, 1));
    }
  }
}
