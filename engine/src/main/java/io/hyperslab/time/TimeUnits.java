package io.hyperslab.time;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The meaning of a time coordinate's numbers: a unit, and the date from which they count.
 * Immutable. Two are equal when they give every number the same date, however they were spelled.
 */
public final class TimeUnits {
  private static final Pattern FORM =
      Pattern.compile(
          "([a-z_\u00b5]++)\\s++(?:since|after|from|ref|@)\\s++([-+]?\\d.*)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final long MICRO = 1000;
  private static final long SECOND = 1_000_000_000;

  private final Unit unit;
  private final CfDate epoch;

  private enum Unit {
    NANOSECONDS(1, "nanosecond|nanosec|nsec|ns"),
    MICROSECONDS(MICRO, "microsecond|microsec|usec|us|\u00b5s"),
    MILLISECONDS(1000 * MICRO, "millisecond|millisec|msec|ms"),
    SECONDS(SECOND, "second|sec|s"),
    MINUTES(60 * SECOND, "minute|min"),
    HOURS(3600 * SECOND, "hour|hr|h"),
    DAYS(CfDate.DAY_NANOS, "day|d"),
    WEEKS(7 * CfDate.DAY_NANOS, "week"),
    MONTHS(30 * CfDate.DAY_NANOS, "month"),
    COMMON_YEARS(365 * CfDate.DAY_NANOS, "common_year");

    private final long nanos;
    private final String names;

    Unit(long nanos, String names) {
      this.nanos = nanos;
      this.names = names;
    }

    static Unit named(String word, CfCalendar calendar) {
      for (Unit unit : values()) {
        if (word.matches("(" + unit.names + ")s?")
            && (unit != MONTHS || calendar == CfCalendar.DAY_360)
            && (unit != COMMON_YEARS || calendar == CfCalendar.NO_LEAP)) {
          return unit;
        }
      }
      throw new IllegalArgumentException(
          word.matches("(month|year|yr|common_year)s?")
              ? "'%s' have no agreed length in the %s calendar".formatted(word, calendar)
              : "'%s' is not a unit of time, such as days, hours or seconds".formatted(word));
    }
  }

  private TimeUnits(Unit unit, CfDate epoch) {
    this.unit = unit;
    this.epoch = epoch;
  }

  /** Tells whether a {@code units} attribute has the form "UNIT since DATE", sound or not. */
  public static boolean isTime(String units) {
    return FORM.matcher(units.strip()).matches();
  }

  /**
   * Reads a {@code units} attribute, such as "hours since 1900-1-1 0:0:0.0 -6:00". Months count
   * only in the 360-day calendar, and common_years only in the 365-day one.
   *
   * @throws IllegalArgumentException if it makes no sense in the calendar
   */
  public static TimeUnits parse(String units, CfCalendar calendar) {
    Matcher parts = FORM.matcher(units.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the units '%s' are not like 'days since 2001-02-03'".formatted(units));
    }
    try {
      return new TimeUnits(
          Unit.named(parts.group(1).toLowerCase(Locale.ROOT), calendar),
          CfDate.parse(parts.group(2), calendar));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the units '%s' give no dates: %s".formatted(units, e.getMessage()), e);
    }
  }

  /** Returns the calendar. */
  public CfCalendar calendar() {
    return epoch.calendar();
  }

  /** Returns the date of the number 0, in UTC. */
  public CfDate epoch() {
    return epoch;
  }

  /** Returns the time that the number 1 stands for. */
  public Duration unit() {
    return Duration.ofNanos(unit.nanos);
  }

  /** Returns the date of a whole number, exactly. */
  public CfDate date(long value) {
    return date(value, 0);
  }

  /**
   * Returns the date of a number, rounded as cftime rounds it: to the microsecond, and in units of
   * seconds or more, to a whole second that is less than a microsecond away.
   *
   * @throws IllegalArgumentException if it is not finite, or too far from the epoch
   */
  public CfDate date(double value) {
    if (!(Math.abs(value) < 0x1p63)) {
      throw new IllegalArgumentException(value + " " + this + " is no date");
    }
    if (unit.nanos <= MICRO) {
      return date((long) Math.rint(value));
    }
    long whole = (long) value;
    double micros = (value - (double) whole) * ((double) unit.nanos / MICRO);
    double second = Math.rint(micros / 1e6) * 1e6;
    boolean snaps = unit.nanos >= SECOND && Math.abs(micros - second) < 1;
    return date(whole, MICRO * Math.round(snaps ? second : Math.rint(micros)));
  }

  private CfDate date(long whole, long moreNanos) {
    if (unit.nanos <= CfDate.DAY_NANOS) {
      long perDay = CfDate.DAY_NANOS / unit.nanos;
      return epoch.plus(whole / perDay, whole % perDay * unit.nanos + moreNanos);
    }
    long days = unit.nanos / CfDate.DAY_NANOS;
    if (whole > Long.MAX_VALUE / days || whole < Long.MIN_VALUE / days) {
      throw CfDate.tooFar();
    }
    return epoch.plus(whole * days, moreNanos);
  }

  /**
   * Returns the nearest double to the number of a date.
   *
   * @throws java.time.DateTimeException if the date does not {@linkplain CfDate#in convert} to this
   *     calendar
   */
  public double value(CfDate date) {
    return exactValue(date).doubleValue();
  }

  /** Returns the number of a date to 34 digits, which is whole only if the date falls on a unit. */
  public BigDecimal exactValue(CfDate date) {
    Duration time = date.since(epoch);
    return BigDecimal.valueOf(time.getSeconds())
        .movePointRight(9)
        .add(BigDecimal.valueOf(time.getNano()))
        .divide(BigDecimal.valueOf(unit.nanos), MathContext.DECIMAL128);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeUnits that && unit == that.unit && epoch.equals(that.epoch);
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(unit.nanos) + epoch.hashCode();
  }

  /** Returns a {@code units} attribute, such as "days since 2001-02-03 00:00:00". */
  @Override
  public String toString() {
    return unit.name().toLowerCase(Locale.ROOT) + " since " + epoch.toString().replace('T', ' ');
  }
}
