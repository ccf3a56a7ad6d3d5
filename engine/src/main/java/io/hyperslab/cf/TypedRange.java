package io.hyperslab.cf;

import java.util.regex.Pattern;

/** A selection as people type it: "FROM..TO", where an end may be empty, or one value. */
record TypedRange(String from, String to) {
  private static final Pattern NUMBER =
      Pattern.compile("([-+]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?\\d++)?)?");

  /** A year, or a day without its hyphens. */
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("(\\d{4}|\\d{8})?");

  static TypedRange of(String text, Coordinate coordinate) {
    String[] ends = text.split("\\.\\.", -1);
    if (text.isBlank() || ends.length > 2 || text.contains("...")) {
      throw coordinate.refusal("cannot be selected by '%s': give FROM..TO".formatted(text));
    }
    return new TypedRange(ends[0].strip(), ends[ends.length - 1].strip());
  }

  Axis apply(Axis axis, Coordinate coordinate) {
    if (!both(NUMBER)) {
      String wrong = NUMBER.matcher(from).matches() ? to : from;
      if (!coordinate.isTime() && !wrong.matches("\\d+[-/]\\d+[-/T].*|\\d{4}-\\d\\d")) {
        throw coordinate.refusal(
            "holds numbers, and '%s' is not one; a range is FROM..TO".formatted(wrong));
      }
      for (String end : new String[] {from, to}) {
        if (NUMBER.matcher(end).matches() && !NUMBER_OR_DATE.matcher(end).matches()) {
          throw coordinate.refusal(
              "cannot be selected by the number %s and the date %s; a year has four digits"
                  .formatted(end, wrong));
        }
      }
      return axis.between(from, to);
    }
    double low = from.isEmpty() ? Double.NEGATIVE_INFINITY : Double.parseDouble(from);
    double high = to.isEmpty() ? Double.POSITIVE_INFINITY : Double.parseDouble(to);
    if (!coordinate.isTime() || !both(NUMBER_OR_DATE) || (from + to).isEmpty()) {
      return axis.between(low, high);
    }
    if (from.startsWith("0") || to.startsWith("0")) {
      return axis.between(from, to);
    }
    Picks asNumbers = axis.pick(low, high);
    Picks asDates;
    try {
      asDates = axis.pick(from, to);
    } catch (IllegalArgumentException _) {
      return axis.between(low, high);
    }
    // An open end takes in all of an axis that the other lies beyond, which tells nothing.
    boolean open = from.isEmpty() || to.isEmpty();
    if (asNumbers.count() == 0
        || asNumbers.sameIndices(asDates)
        || (open && asNumbers.count() == axis.length() && asDates.count() > 0)) {
      return axis.between(from, to);
    }
    if (asDates.count() == 0 || (open && asDates.count() == axis.length())) {
      return axis.between(low, high);
    }
    throw coordinate.refusal(
        "counts %s, so %s is ambiguous: give %s for dates, or %s for numbers"
            .formatted(
                coordinate.units(),
                from.equals(to) ? from : from + ".." + to,
                asDate(from, low <= high ? "-01" : "-12")
                    + ".."
                    + asDate(to, low <= high ? "-12" : "-01"),
                asNumber(from) + ".." + asNumber(to)));
  }

  private boolean both(Pattern form) {
    return form.matcher(from).matches() && form.matcher(to).matches();
  }

  private static String asDate(String end, String month) {
    return end.length() == 4 ? end + month : end.replaceAll("(....)(..)(..)", "$1-$2-$3");
  }

  private static String asNumber(String end) {
    return end.isEmpty() ? end : end + ".0";
  }
}
