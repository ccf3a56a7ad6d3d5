package io.hyperslab.cf;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayReader;
import io.hyperslab.array.ArrayWriter;
import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A one-dimensional coordinate of a file, or a selection from one. Immutable: each way to select
 * returns a narrower axis, in the file's order, for {@link Subset#where}. Both ends are included,
 * and may come in either order. A selection that is empty or ambiguous is an {@link
 * IllegalArgumentException} that says why. The values are read once, when the axis is made.
 */
public final class Axis {
  private final Coordinate coordinate;
  private final Picks picks;

  /**
   * Consecutive indices of the file's dimension.
   *
   * @param start the first index
   * @param count how many
   * @param shift what {@link #values} adds to the file's: 0, or whole turns of longitude in a
   *     selection that crosses the seam
   */
  public record Run(long start, long count, double shift) {}

  private Axis(Coordinate coordinate, Picks picks) {
    this.coordinate = coordinate;
    this.picks = picks;
  }

  /** Reads the coordinate of a dimension's name or path, or any one-dimensional variable. */
  public static Axis of(ArrayReader file, String name) throws IOException {
    if (file.find(name).isEmpty()) {
      var wanted = new Group(name);
      if (file.find(wanted.parent().path()).orElse(null) instanceof Group group) {
        for (Dimension dimension : file.dimensions(group)) {
          if (dimension.path().equals(wanted.path())) {
            return of(file, dimension);
          }
        }
      }
    }
    return of(file, file.variable(name));
  }

  /** Reads a dimension's coordinate variable: the one of its name. */
  public static Axis of(ArrayReader file, Dimension dimension) throws IOException {
    Dimension own = file.dimension(dimension.path());
    return of(file, CfTies.coordinate(file, own.parent(), own));
  }

  static Axis of(ArrayReader file, Variable variable) throws IOException {
    var coordinate = new Coordinate(file, variable);
    return new Axis(coordinate, Picks.range(0, coordinate.readings.count()));
  }

  /** Returns the coordinate variable. */
  public Variable variable() {
    return coordinate.variable;
  }

  /** Returns the dimension that the coordinate lies along. */
  public Dimension dimension() {
    return coordinate.variable.dimensions().getFirst();
  }

  /** Returns the number of points. */
  public int length() {
    return picks.count();
  }

  /** Returns the decoded values. Longitudes run on across the seam: -10 to 10, not 350 to 10. */
  public double[] values() {
    return IntStream.range(0, length()).mapToDouble(this::value).toArray();
  }

  private double value(int position) {
    double stored = coordinate.value(picks.index(position));
    return picks.shift(position) == 0 ? stored : stored + picks.shift(position);
  }

  /** Returns where the points lie in the file, in their order here. */
  public List<Run> runs() {
    return picks.runs();
  }

  /** Returns the units and calendar of an axis of time; any other refuses. */
  public TimeUnits timeUnits() {
    return coordinate.units();
  }

  /** Returns the dates of an axis of time, none of which may be missing. */
  public List<CfDate> dates() {
    TimeUnits units = timeUnits();
    var dates = new ArrayList<CfDate>(length());
    for (int i = 0; i < length(); i++) {
      try {
        dates.add(coordinate.readings.date(picks.index(i), units));
      } catch (IllegalArgumentException e) {
        throw coordinate.refusal(
            "has no date at index %s: %s"
                .formatted(
                    picks.index(i), Double.isNaN(value(i)) ? "it is missing" : e.getMessage()));
      }
    }
    return List.copyOf(dates);
  }

  /** Reads the two ends of each point's cell, from the variable that {@code bounds} names. */
  public double[] readBounds() throws IOException {
    double[] all = coordinate.file.readDecoded(bounds());
    return IntStream.range(0, 2 * length())
        .mapToDouble(i -> all[2 * picks.index(i / 2) + i % 2] + picks.shift(i / 2))
        .toArray();
  }

  /** Reads the two ends of each point's cell as dates, none of which may be missing. */
  public List<CfDate> readDateBounds() throws IOException {
    var all = Times.read(coordinate.file, bounds());
    var ends = new ArrayList<CfDate>(2 * length());
    for (int i = 0; i < 2 * length(); i++) {
      CfDate end = all.get(2 * picks.index(i / 2) + i % 2);
      if (end == null) {
        throw coordinate.refusal("lacks a bound at index " + picks.index(i / 2));
      }
      ends.add(end);
    }
    return List.copyOf(ends);
  }

  private Variable bounds() throws IOException {
    Variable bounds =
        CfTies.bounds(coordinate.file, variable())
            .orElseThrow(() -> coordinate.refusal("names no bounds that the file has"));
    Shape shape = coordinate.file.shape(bounds);
    if (shape.rank() != 2
        || shape.length(0) < coordinate.readings.count()
        || shape.length(1) != 2) {
      throw new HyperslabException(
          "%s: the bounds '%s' have the shape %s, not two ends for each of %s points"
              .formatted(
                  coordinate.file.path(), bounds.path(), shape, coordinate.readings.count()));
    }
    return bounds;
  }

  /**
   * Selects the values between two numbers, which may be infinite. Longitudes are found in any
   * turn, so -10 to 10 and 350 to 10 both cross the seam of a grid from 0 to 360.
   */
  public Axis between(double from, double to) {
    return narrowed(pick(from, to), spell(from), spell(to), from, false);
  }

  Picks pick(double from, double to) {
    if (Double.isNaN(from) || Double.isNaN(to)) {
      throw coordinate.refusal("cannot be selected by NaN");
    }
    if (coordinate.isLongitude && Double.isFinite(from - to)) {
      return new Longitudes(coordinate, picks).between(from, to);
    }
    return picks.filter(i -> coordinate.within(i, Math.min(from, to), Math.max(from, to)));
  }

  /** Selects the dates between two instants. */
  public Axis between(CfDate from, CfDate to) {
    boolean rising = from.compareTo(to) <= 0;
    Picks found = picks.filter(coordinate.during(rising ? from : to, rising ? to : from, true));
    return narrowed(found, from.toString(), to.toString(), timeUnits().value(from), true);
  }

  /**
   * Selects the dates from one period to another, each whole: "2001" to "2002-06" is 18 months. An
   * empty text leaves its end open.
   */
  public Axis between(String from, String to) {
    Picks found = pick(from, to);
    String near = from.isEmpty() ? to : from;
    return narrowed(found, from, to, near.isEmpty() ? 0 : timeUnits().value(date(near)), true);
  }

  Picks pick(String from, String to) {
    CfCalendar calendar = timeUnits().calendar();
    // The first year of each calendar that has a first, and the last of all.
    String first = calendar == CfCalendar.TAI ? "1958" : "-900000000";
    String[] ends = {from.isEmpty() ? first : from, to.isEmpty() ? "899999999" : to};
    CfDate[] starts = {date(ends[0]), date(ends[1])};
    int last = starts[0].compareTo(CfDate.parseEnd(ends[1], calendar)) < 0 ? 1 : 0;
    CfDate end = CfDate.parseEnd(ends[last], calendar);
    return picks.filter(coordinate.during(starts[1 - last], end, false));
  }

  private CfDate date(String text) {
    CfCalendar calendar = timeUnits().calendar();
    try {
      return CfDate.parse(text, calendar);
    } catch (IllegalArgumentException e) {
      throw coordinate.refusal("cannot be selected: " + e.getMessage());
    }
  }

  /**
   * Selects the dates in a period, such as "2001", "2001-02", "2001-02-03" or "2001-02-03 04:05".
   */
  public Axis during(String period) {
    date(period);
    return between(period, period);
  }

  /** Selects the one nearest value, or of two the greater. Longitudes are near across the seam. */
  public Axis nearest(double value) {
    if (!Double.isFinite(value)) {
      throw coordinate.refusal("has nothing nearest to " + value);
    }
    int best = closest(value);
    return narrowed(best < 0 ? picks.at() : picks.at(best), spell(value), spell(value), 0, false);
  }

  /** Selects the one nearest date, or of two the later. */
  public Axis nearest(CfDate date) {
    return nearest(timeUnits().value(date));
  }

  /** Selects the one date that is nearest to the start of a period. */
  public Axis nearest(String date) {
    return nearest(date(date));
  }

  private int closest(double wanted) {
    int best = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < length(); i++) {
      double past = value(i) - wanted;
      past = coordinate.isLongitude ? Math.IEEEremainder(past, Longitudes.TURN) : past;
      if (Math.abs(past) < Math.abs(least) || (past == -least && past > 0)) {
        best = i;
        least = past;
      }
    }
    return best;
  }

  /**
   * Selects by a text as people type it: "FROM..TO", "FROM..", "..TO" or one value, in numbers or
   * dates. On an axis of time, 2001 is a year or a number, whichever selects anything.
   */
  public Axis select(String range) {
    return TypedRange.of(range, coordinate).apply(this, coordinate);
  }

  /**
   * Splits an axis of time by a key of each date, such as {@link CfDate#startOfMonth} or, for a
   * climatology, {@link CfDate#month}. The keys are in the order of their first dates.
   */
  public <K> SequencedMap<K, Axis> groupBy(Function<CfDate, K> key) {
    var positions = new LinkedHashMap<K, IntStream.Builder>();
    int position = 0;
    for (CfDate date : dates()) {
      positions.computeIfAbsent(key.apply(date), _ -> IntStream.builder()).add(position++);
    }
    var groups = new LinkedHashMap<K, Axis>();
    positions.forEach((name, members) ->
        groups.put(name, new Axis(coordinate, picks.at(members.build().toArray()))));
    return groups;
  }

  /**
   * Defines a fixed dimension of this length, and its coordinate, in the root group of another
   * file. The coordinate keeps its attributes, except those that name bounds, a range or a packing.
   */
  public Dimension define(Schema.Builder schema) throws IOException {
    Dimension dimension = schema.dimension(variable().name(), length());
    Variable copy = schema.variable(variable().name(), coordinate.decodedType(), dimension);
    for (Attribute attribute : coordinate.file.attributes(variable())) {
      if (CfTies.describes(attribute)) {
        schema.attribute(copy, attribute);
      }
    }
    return dimension;
  }

  /** Writes the values to the coordinate that {@link #define} made. */
  public void write(ArrayWriter target) throws IOException {
    Variable copy = target.variable(variable().name());
    if (coordinate.decodedType() == Primitive.INT64) {
      long[] whole = new long[length()];
      Arrays.setAll(whole, i -> coordinate.readings.whole(picks.index(i)) + (long) picks.shift(i));
      target.write(copy, whole);
    } else {
      target.write(copy, values());
    }
  }

  private Axis narrowed(Picks found, String from, String to, double near, boolean asDates) {
    if (found.count() > 0) {
      return new Axis(coordinate, found);
    }
    int closest = closest(near);
    throw new Emptiness(coordinate, values(), asDates)
        .refusal(from, to, near, closest < 0 ? Double.NaN : value(closest));
  }

  private static String spell(double end) {
    return Double.isInfinite(end) ? "" : CdlNumbers.data(end, false);
  }

  /** Returns the coordinate's name, and how many points are selected. */
  @Override
  public String toString() {
    return "%s[%s of %s]".formatted(variable().name(), length(), coordinate.readings.count());
  }

  /** Returns this coordinate at some indices of its dimension. */
  Axis at(Picks indices) {
    return new Axis(coordinate, indices);
  }

  Picks picks() {
    return picks;
  }

  ArrayReader file() {
    return coordinate.file;
  }
}
