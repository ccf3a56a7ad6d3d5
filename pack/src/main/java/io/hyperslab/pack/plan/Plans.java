package io.hyperslab.pack.plan;

/** Makes plans in their simplest form, so that equal layouts meet the same kernels. */
public final class Plans {
  /** The plan of no bytes. It is never a child. */
  public static final Plan EMPTY = new Run(0);

  /** Keeps recursive walks well within a thread's stack. */
  private static final int MAX_DEPTH = 400;

  private Plans() {}

  static void requireDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "a datatype's loops may nest at most " + MAX_DEPTH + " deep");
    }
  }

  public static Plan run(long sizeBytes) {
    return new Run(sizeBytes);
  }

  /** Returns a positive number of items, a stride apart. */
  public static Plan loop(long count, long strideBytes, Plan item) {
    if (count == 1 || item.sizeBytes == 0) {
      return item;
    }
    if (item.isRun() && strideBytes == item.sizeBytes) {
      return new Run(Exact.times(count, strideBytes));
    }
    if (item instanceof Loop inner
        && strideBytes == inner.count * inner.strideBytes
        && Math.multiplyHigh(inner.count, inner.strideBytes) == strideBytes >> 63) {
      return new Loop(Exact.times(count, inner.count), inner.strideBytes, inner.item);
    }
    return new Loop(count, strideBytes, item);
  }

  /** Returns an item at each offset, the first of which is 0. Takes ownership of the array. */
  public static Plan listed(long[] offsetsBytes, Plan item) {
    int count = offsetsBytes.length;
    if (count == 1 || item.sizeBytes == 0) {
      return item;
    }
    long strideBytes = offsetsBytes[1];
    int even = 2;
    while (even < count && Exact.minus(offsetsBytes[even], offsetsBytes[even - 1]) == strideBytes) {
      even++;
    }
    if (!repeatsEvery(even, offsetsBytes)) {
      return new Listed(offsetsBytes, item);
    }
    long[] outer = new long[count / even];
    for (int i = 0; i < outer.length; i++) {
      outer[i] = offsetsBytes[i * even];
    }
    return listed(outer, loop(even, strideBytes, item));
  }

  /** Tells whether every group of this many offsets is spaced as the first group is. */
  private static boolean repeatsEvery(int group, long[] offsetsBytes) {
    if (offsetsBytes.length % group != 0) {
      return false;
    }
    for (int start = group; start < offsetsBytes.length; start += group) {
      for (int i = 1; i < group; i++) {
        if (offsetsBytes[start + i] - offsetsBytes[start] != offsetsBytes[i]) {
          return false;
        }
      }
    }
    return true;
  }
}
