package io.hyperslab.tools;

import java.util.ArrayList;
import java.util.List;

/** The things that a job could not do, worded as one message. */
final class Problems {
  private static final int SHOWN = 10;

  private final List<String> first = new ArrayList<>();
  private long count;

  void add(String problem) {
    if (count++ < SHOWN) {
      first.add(problem);
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  @Override
  public String toString() {
    return String.join("; ", first) + (count > SHOWN ? "; and " + (count - SHOWN) + " more" : "");
  }
}
