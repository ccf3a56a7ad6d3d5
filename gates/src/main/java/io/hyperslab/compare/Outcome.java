package io.hyperslab.compare;

import java.util.Locale;

/**
 * One case beside its fastest peer. A figure that does not exist is NaN.
 *
 * @param contest the contest's title
 * @param name the case
 * @param unit a rate if it ends in "/s", and otherwise a time
 * @param value our median
 * @param first our first, cold repetition
 * @param peer the fastest peer
 * @param peerValue its median
 * @param peerFirst its first repetition
 * @param target the least ratio that we aim for
 */
record Outcome(
    String contest,
    String name,
    String unit,
    double value,
    double first,
    String peer,
    double peerValue,
    double peerFirst,
    double target) {
  static final String TABLE_HEAD =
      """
      | Run | Case | Hyperslab | Cold | Fastest peer | Its figure | Cold | Ratio | Target |
      |---|---|--:|--:|---|--:|--:|--:|--:|\
      """;

  /** Returns how many times as fast as the peer we are. */
  double ratio() {
    return unit.endsWith("/s") ? value / peerValue : peerValue / value;
  }

  boolean misses() {
    return ratio() < target;
  }

  /** Returns a row of Markdown. A missed target is bold. */
  String tableRow(boolean titled) {
    return "| "
        + String.join(
            " | ",
            titled ? contest : "",
            name,
            figure(value, " " + unit),
            first == value ? "" : figure(first, ""),
            peer,
            figure(peerValue, ""),
            peerFirst == peerValue ? "" : figure(peerFirst, ""),
            figure(ratio(), ""),
            misses() ? "**" + figure(target, "") + "**" : figure(target, ""))
        + " |";
  }

  static String figure(double number, String suffix) {
    if (Double.isNaN(number)) {
      return "";
    }
    String pattern =
        number >= 100 ? "%,.0f" : number >= 10 ? "%.1f" : number >= 0.3 ? "%.2f" : "%.3f";
    return String.format(Locale.ROOT, pattern, number) + suffix;
  }
}
