package io.hyperslab.h5.encode;

import static io.hyperslab.h5.disk.Source.UNDEFINED;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Ranges that can be used again, joined where they touch. The same calls give the same answers. */
final class FreeSpace {
  /** How many ranges that are only just large enough are tried for a fit. */
  private static final int TIGHT_TRIES = 8;

  /** Sorts by size. */
  record Stretch(long address, long sizeBytes) implements Comparable<Stretch> {
    long end() {
      return address + sizeBytes;
    }

    @Override
    public int compareTo(Stretch other) {
      int order = Long.compare(sizeBytes, other.sizeBytes);
      return order != 0 ? order : Long.compare(address, other.address);
    }
  }

  private final TreeMap<Long, Stretch> byAddress = new TreeMap<>();
  private final TreeSet<Stretch> bySize = new TreeSet<>();

  Collection<Stretch> stretches() {
    return byAddress.values();
  }

  /** Adds a range, none of which may be free already. */
  void add(long address, long sizeBytes) {
    long start = address;
    long end = address + sizeBytes;
    Map.Entry<Long, Stretch> before = byAddress.lowerEntry(end);
    if (before != null && before.getValue().end() > address) {
      throw new IllegalStateException("the bytes at address " + address + " were freed twice");
    }
    if (before != null && before.getValue().end() == address) {
      start = remove(before.getValue()).address();
    }
    Stretch after = byAddress.get(end);
    put(start, after == null ? end : remove(after).end());
  }

  /**
   * Takes the smallest range that fits, or returns undefined.
   *
   * @param stepBytes the address is a multiple of this
   * @param fenceBytes the range crosses no multiple of this, unless it is 0
   */
  long take(long sizeBytes, long stepBytes, long fenceBytes) {
    Stretch found = bySize.isEmpty() ? null : bySize.ceiling(new Stretch(0, sizeBytes));
    for (int tries = 1; found != null; tries++) {
      long address = fitted(found.address(), sizeBytes, stepBytes, fenceBytes);
      if (address + sizeBytes <= found.end()) {
        remove(found);
        put(found.address(), address);
        put(address + sizeBytes, found.end());
        return address;
      }
      found =
          tries < TIGHT_TRIES
              ? bySize.higher(found)
              : bySize.ceiling(new Stretch(0, sizeBytes + stepBytes + fenceBytes));
    }
    return UNDEFINED;
  }

  /** Returns the first address from {@code start} on that suits a range, as in {@link #take}. */
  static long fitted(long start, long sizeBytes, long stepBytes, long fenceBytes) {
    long address = Math.ceilDiv(start, stepBytes) * stepBytes;
    return fenceBytes == 0 || address % fenceBytes + sizeBytes <= fenceBytes
        ? address
        : Math.ceilDiv(address, fenceBytes) * fenceBytes;
  }

  private void put(long start, long end) {
    if (start < end) {
      var stretch = new Stretch(start, end - start);
      byAddress.put(start, stretch);
      bySize.add(stretch);
    }
  }

  private Stretch remove(Stretch stretch) {
    byAddress.remove(stretch.address());
    bySize.remove(stretch);
    return stretch;
  }
}
