package io.hyperslab.pack;

/** Receives the contiguous runs of a datatype, in packing order. */
@FunctionalInterface
public interface RunVisitor {
  /** Takes one run. Its offset counts from the first item's byte 0, and can be negative. */
  void visit(long offsetBytes, long lengthBytes);
}
