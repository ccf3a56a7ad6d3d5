package io.hyperslab.pack.plan;

import java.util.Arrays;

/**
 * The runs that some layouts cover in one memory, to find shared bytes by sorting. Starts and ends
 * are sorted apart, which changes the runs but not how often each byte is covered.
 */
public final class Coverage implements Plan.Visitor {
  private long[] starts = new long[8];
  private long[] ends = new long[8];
  private int count;

  @Override
  public void run(long offsetBytes, long lengthBytes) {
    if (count > 0 && ends[count - 1] == offsetBytes) {
      ends[count - 1] += lengthBytes;
      return;
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, Math.multiplyExact(count, 2));
      ends = Arrays.copyOf(ends, starts.length);
    }
    starts[count] = offsetBytes;
    ends[count++] = offsetBytes + lengthBytes;
  }

  /** Tells whether both were given the same bytes in the same order. */
  public boolean follows(Coverage other) {
    return Arrays.equals(starts, 0, count, other.starts, 0, other.count)
        && Arrays.equals(ends, 0, count, other.ends, 0, other.count);
  }

  /** Tells whether a byte is covered twice. */
  public boolean repeats() {
    sort();
    for (int i = 1; i < count; i++) {
      if (starts[i] < ends[i - 1]) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether both cover a byte. */
  public boolean meets(Coverage other) {
    sort();
    other.sort();
    for (int i = 0, j = 0; i < count && j < other.count; ) {
      if (ends[i] <= other.starts[j]) {
        i++;
      } else if (other.ends[j] <= starts[i]) {
        j++;
      } else {
        return true;
      }
    }
    return false;
  }

  private void sort() {
    Arrays.sort(starts, 0, count);
    Arrays.sort(ends, 0, count);
  }
}
