package io.hyperslab.pack.plan;

import java.util.Arrays;

/** Items at irregular offsets. */
final class Listed extends Repetition {
  private final long[] offsetsBytes;

  Listed(long[] offsetsBytes, Plan item) {
    long least = 0;
    long most = 0;
    for (long offset : offsetsBytes) {
      least = Math.min(least, offset);
      most = Math.max(most, offset);
    }
    super(offsetsBytes.length, item, least, most);
    this.offsetsBytes = offsetsBytes;
  }

  @Override
  public boolean isAscending() {
    for (int i = 1; i < offsetsBytes.length; i++) {
      if (offsetsBytes[i] < offsetsBytes[i - 1] + item.highBytes) {
        return false;
      }
    }
    return item.isAscending();
  }

  @Override
  public long childOffsetBytes(long index) {
    return offsetsBytes[(int) index];
  }

  @Override
  boolean sameAs(Plan other) {
    return other == this
        || (other instanceof Listed list
            && Arrays.equals(offsetsBytes, list.offsetsBytes)
            && item.sameAs(list.item));
  }
}
