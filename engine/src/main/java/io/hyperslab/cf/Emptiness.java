package io.hyperslab.cf;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** Explains why a selection found nothing, in the terms that it was given in. */
final class Emptiness {
  private final Coordinate coordinate;
  private final DoubleSummaryStatistics range;
  private final boolean asDates;

  Emptiness(Coordinate coordinate, double[] values, boolean asDates) {
    this.coordinate = coordinate;
    this.asDates = asDates;
    range = Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
  }

  /** An open end is empty. {@code nearest} is the value nearest to {@code end}. */
  IllegalArgumentException refusal(String from, String to, double end, double nearest) {
    if (range.getCount() == 0) {
      return coordinate.refusal("has no values to select from");
    }
    String why = "has no value " + where(from, to) + ": it runs from " + extent(asDates);
    if (coordinate.isTime() && !asDates) {
      why += " (" + extent(true) + ")";
    }
    if (end > range.getMin() && end < range.getMax()) {
      why += ", and the nearest is " + coordinate.spell(nearest, asDates);
    }
    return coordinate.refusal(why);
  }

  private String where(String from, String to) {
    if (from.isEmpty() || to.isEmpty()) {
      return from.isEmpty() ? "up to " + to : "from " + from + " on";
    }
    return from.equals(to) ? (asDates ? "in " : "at ") + to : "between " + from + " and " + to;
  }

  private String extent(boolean dates) {
    return coordinate.spell(range.getMin(), dates)
        + " to "
        + coordinate.spell(range.getMax(), dates);
  }
}
