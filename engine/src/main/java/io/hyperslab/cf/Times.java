package io.hyperslab.cf;

import io.hyperslab.HyperslabException;
import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayReader;
import io.hyperslab.array.ArrayWriter;
import io.hyperslab.array.Contents;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes variables of any rank as dates. For a coordinate, see also {@link Axis}. */
public final class Times {
  private Times() {}

  /**
   * Returns what a variable's numbers mean, if its units are "UNIT since DATE". Bounds take the
   * units and the calendar that they lack from their coordinate.
   *
   * @throws HyperslabException if the units have that form, but give no dates in the calendar
   */
  public static Optional<TimeUnits> units(Contents file, Variable variable) throws IOException {
    String units = CfTies.text(file, variable, "units");
    String calendar = CfTies.text(file, variable, "calendar");
    if (units.isEmpty() || (calendar.isEmpty() && TimeUnits.isTime(units))) {
      Variable owner = CfTies.bounded(file, variable).orElse(variable);
      units = units.isEmpty() ? CfTies.text(file, owner, "units") : units;
      calendar = calendar.isEmpty() ? CfTies.text(file, owner, "calendar") : calendar;
    }
    if (!TimeUnits.isTime(units)) {
      return Optional.empty();
    }
    try {
      if (calendar.isEmpty() && file.attribute(variable, "month_lengths").isPresent()) {
        throw new IllegalArgumentException("a calendar defined by month_lengths is not supported");
      }
      return Optional.of(TimeUnits.parse(units, CfCalendar.parse(calendar)));
    } catch (IllegalArgumentException e) {
      throw fault(file, variable, e);
    }
  }

  /** Returns the variable that a coordinate names as its {@code bounds} or {@code climatology}. */
  public static Optional<Variable> bounds(Contents file, Variable coordinate) throws IOException {
    return CfTies.bounds(file, coordinate);
  }

  /** Defines a dimension's coordinate: doubles, with these units and their calendar. */
  public static Variable define(Schema.Builder schema, Dimension dimension, TimeUnits units) {
    Variable time = schema.variable(dimension.path(), Primitive.FLOAT64, dimension);
    schema
        .attribute(time, "standard_name", "time")
        .attribute(time, "units", units.toString())
        .attribute(time, "calendar", units.calendar().toString());
    return time;
  }

  /** Reads all of a variable's dates. */
  public static List<@Nullable CfDate> read(ArrayReader file, Variable variable)
      throws IOException {
    return read(file, variable, file.shape(variable).whole());
  }

  /** Reads the dates of a region, in row-major order. A missing value is null. */
  public static List<@Nullable CfDate> read(ArrayReader file, Variable variable, Region region)
      throws IOException {
    TimeUnits units = require(file, variable);
    Readings numbers = Readings.of(file, variable, region);
    var dates = new ArrayList<@Nullable CfDate>(numbers.count());
    try {
      for (int i = 0; i < numbers.count(); i++) {
        dates.add(Double.isNaN(numbers.value(i)) ? null : numbers.date(i, units));
      }
    } catch (IllegalArgumentException e) {
      throw fault(file, variable, e);
    }
    return Collections.<@Nullable CfDate>unmodifiableList(dates);
  }

  /** Writes all of a variable's dates, which may grow its one unlimited axis. */
  public static void write(ArrayWriter file, Variable variable, List<CfDate> dates)
      throws IOException {
    file.write(variable, encode(file, variable, dates));
  }

  /**
   * Returns the numbers that stand for dates in a variable, for any call that writes. Floats get
   * the nearest number.
   *
   * @throws RangeException if the variable holds integers, and a date falls between two
   * @throws java.time.DateTimeException if a date does not convert to the variable's calendar
   */
  public static Slab encode(ArrayWriter file, Variable variable, List<CfDate> dates)
      throws IOException {
    TimeUnits units = require(file, variable);
    Primitive type = file.variable(variable.path()).type().primitive().orElse(Primitive.FLOAT64);
    if (!Elements.isFloating(type) && !CfTies.isPacked(file, variable)) {
      long[] whole = new long[dates.size()];
      int i = 0;
      for (CfDate date : dates) {
        try {
          whole[i++] = units.exactValue(date).longValueExact();
        } catch (ArithmeticException e) {
          throw new RangeException(
              "variable '%s' holds %s, but %s is %s %s"
                  .formatted(variable.path(), type, date, units.value(date), units),
              e);
        }
      }
      if (type == Primitive.INT64) {
        return Slab.of(whole);
      }
    }
    return file.encode(variable, dates.stream().mapToDouble(units::value).toArray());
  }

  static TimeUnits require(Contents file, Variable variable) throws IOException {
    TimeUnits units = units(file, variable).orElse(null);
    if (units == null) {
      throw new IllegalArgumentException(
          "%s: variable '%s' holds no dates: its units are '%s', not like 'days since 2001-02-03'"
              .formatted(file.path(), variable.path(), CfTies.text(file, variable, "units")));
    }
    return units;
  }

  private static HyperslabException fault(Contents file, Variable variable, Exception cause) {
    return new HyperslabException(
        "%s: variable '%s': %s".formatted(file.path(), variable.path(), cause.getMessage()), cause);
  }
}
