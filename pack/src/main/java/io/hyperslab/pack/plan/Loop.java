package io.hyperslab.pack.plan;

/** Items a constant stride apart. */
final class Loop extends Repetition {
  final long strideBytes;

  Loop(long count, long strideBytes, Plan item) {
    long lastBytes = Exact.times(count - 1, strideBytes);
    super(count, item, Math.min(0, lastBytes), Math.max(0, lastBytes));
    this.strideBytes = strideBytes;
  }

  @Override
  public boolean isAscending() {
    return strideBytes >= item.highBytes && item.isAscending();
  }

  @Override
  public long childOffsetBytes(long index) {
    return index * strideBytes;
  }

  @Override
  boolean sameAs(Plan other) {
    return other instanceof Loop loop
        && loop.count == count
        && loop.strideBytes == strideBytes
        && item.sameAs(loop.item);
  }
}
