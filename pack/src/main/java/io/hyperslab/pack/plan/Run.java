package io.hyperslab.pack.plan;

import io.hyperslab.pack.kernel.TieredKernel;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** Contiguous bytes. */
final class Run extends Plan {
  Run(long sizeBytes) {
    super(sizeBytes, 0, sizeBytes, 1, 0);
  }

  @Override
  public boolean isAscending() {
    return true;
  }

  @Override
  public long childCount() {
    return 0;
  }

  @Override
  public Plan child(long index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public long childOffsetBytes(long index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  long childAt(long packedByte) {
    throw new IndexOutOfBoundsException(packedByte);
  }

  @Override
  long childStart(long index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public void move(
      boolean pack,
      MemorySegment memory,
      long base,
      long from,
      long length,
      MemorySegment packed,
      long at) {
    long place = base + from;
    MemorySegment.copy(
        pack ? memory : packed,
        pack ? place : at,
        pack ? packed : memory,
        pack ? at : place,
        length);
  }

  @Override
  void nameKernels(
      boolean pack, MemorySegment memory, MemorySegment packed, Set<Plan> seen, Set<String> names) {
    names.add(TieredKernel.BULK);
  }

  @Override
  public boolean sameAs(Plan other) {
    return other.isRun() && other.sizeBytes == sizeBytes;
  }
}
