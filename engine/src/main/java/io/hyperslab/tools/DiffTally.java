package io.hyperslab.tools;

import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.pack.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.TreeMap;

/** Counts the differing elements of one array, met in any order, and keeps the first few. */
final class DiffTally {
  private static final int SHOWN = 5;

  private final Shape shape;
  private final DiffElements elements;
  private final TreeMap<Long, Shown> earliest = new TreeMap<>();
  private long lastShown = Long.MAX_VALUE;
  private long count;
  private double greatest;
  private long greatestAt;

  private record Shown(String part, String text) {}

  DiffTally(Shape shape, DiffElements elements) {
    this.shape = shape;
    this.elements = elements;
  }

  /** Compares an element of two columns, which has a row-major {@code position} in the array. */
  void compare(DiffElements.Column one, DiffElements.Column other, int index, long position) {
    DiffElements.Mismatch found = elements.compare(one, other, index);
    if (found == null) {
      return;
    }
    count++;
    if (found.distance() > greatest || (found.distance() == greatest && position < greatestAt)) {
      greatest = found.distance();
      greatestAt = position;
    }
    if (position < lastShown) {
      earliest.put(position, new Shown(found.part(), found.text().get()));
      if (earliest.size() > SHOWN) {
        earliest.pollLastEntry();
        lastShown = earliest.lastKey();
      }
    }
  }

  void report(String place, Comparison.Listener listener) throws IOException {
    for (var entry : earliest.entrySet()) {
      Shown shown = entry.getValue();
      listener.differs(place + index(entry.getKey()) + shown.part(), shown.text());
    }
    if (count > SHOWN) {
      String farthest =
          greatest > 0
              ? ", by up to " + CdlNumbers.data(greatest, true) + " at " + index(greatestAt)
              : "";
      listener.differs(place, count + " of " + shape.elementCount() + " values differ" + farthest);
    }
  }

  private String index(long position) {
    long[] index = new long[shape.rank()];
    long rest = position;
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = rest % shape.length(axis);
      rest /= shape.length(axis);
    }
    return index.length == 0 ? "" : Arrays.toString(index);
  }
}
