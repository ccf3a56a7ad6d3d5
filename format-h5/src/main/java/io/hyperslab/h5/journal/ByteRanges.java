package io.hyperslab.h5.journal;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Some of a file's bytes, in memory, by address. */
final class ByteRanges {
  /** No two overlap. */
  private final TreeMap<Long, byte[]> ranges = new TreeMap<>();

  /** Holds a copy of these bytes, in place of any at their addresses. */
  void put(long address, byte[] bytes) {
    merge(address, bytes, true);
  }

  /** Holds a copy of those bytes at whose addresses it has none. */
  void putAbsent(long address, byte[] bytes) {
    merge(address, bytes, false);
  }

  /** Holds a copy of those of another's bytes at whose addresses it has none. */
  void putAbsent(ByteRanges other) {
    for (Map.Entry<Long, byte[]> range : other.ranges.entrySet()) {
      putAbsent(range.getKey(), range.getValue());
    }
  }

  private void merge(long address, byte[] bytes, boolean replacing) {
    for (long end = address + bytes.length; end > address; ) {
      var range = before(end);
      long gapStart = Math.clamp(range == null ? address : endOf(range), address, end);
      if (gapStart < end) {
        int from = (int) (gapStart - address);
        ranges.put(gapStart, Arrays.copyOfRange(bytes, from, (int) (end - address)));
      }
      if (range == null || gapStart == address) {
        return;
      }
      if (replacing) {
        copy(address, bytes, range.getKey(), range.getValue());
      }
      end = range.getKey();
    }
  }

  /** Lays what it holds over {@code target}, and returns how many bytes that covered. */
  int copyTo(long address, byte[] target) {
    int covered = 0;
    for (var range = before(address + target.length);
        covered < target.length && range != null && endOf(range) > address;
        range = before(range.getKey())) {
      covered += copy(range.getKey(), range.getValue(), address, target);
    }
    return covered;
  }

  /** Tells whether it holds any byte of a range. */
  boolean touches(long address, long sizeBytes) {
    var range = before(address + sizeBytes);
    return range != null && endOf(range) > address;
  }

  private Map.@Nullable Entry<Long, byte[]> before(long address) {
    return ranges.lowerEntry(address);
  }

  private static long endOf(Map.Entry<Long, byte[]> range) {
    return range.getKey() + range.getValue().length;
  }

  private static int copy(long sourceAddress, byte[] source, long targetAddress, byte[] target) {
    long start = Math.max(sourceAddress, targetAddress);
    long end = Math.min(sourceAddress + source.length, targetAddress + target.length);
    int length = (int) (end - start);
    System.arraycopy(
        source, (int) (start - sourceAddress), target, (int) (start - targetAddress), length);
    return length;
  }
}
