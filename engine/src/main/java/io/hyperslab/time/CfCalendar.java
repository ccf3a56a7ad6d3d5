package io.hyperslab.time;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A value of the CF attribute {@code calendar}. None has leap seconds. */
public enum CfCalendar {
  /** Julian until 1582-10-04, and Gregorian from the next day, 1582-10-15. It has no year 0. */
  STANDARD("standard", "gregorian"),
  /** Gregorian at all times, as in ISO 8601 and {@code java.time}. */
  PROLEPTIC_GREGORIAN("proleptic_gregorian"),
  /** A leap year every four. It has no year 0. */
  JULIAN("julian"),
  /** Gregorian dates of International Atomic Time, which begins in 1958. */
  TAI("tai"),
  /** A model's years of 365 days. */
  NO_LEAP("noleap", "365_day", "no_leap"),
  /** A model's years of 366 days. */
  ALL_LEAP("all_leap", "366_day"),
  /** A model's years of twelve months of 30 days. */
  DAY_360("360_day");

  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /** The number of the Julian day 0000-01-01, where 0 is the Gregorian 1970-01-01. */
  private static final long JULIAN_ORIGIN = -719_530;

  private static final int JULIAN_CYCLE_DAYS = 4 * 365 + 1;

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> names;

  /** A day's name. Years are astronomical here: the one before 1 is 0 in every calendar. */
  record Day(int year, int month, int day) {}

  CfCalendar(String... names) {
    this.names = List.of(names);
  }

  /**
   * Returns the calendar of a CF name, in any case. An empty name gives the default, {@link
   * #STANDARD}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static CfCalendar parse(String name) {
    String wanted = name.isBlank() ? "standard" : name.strip().toLowerCase(Locale.ROOT);
    for (CfCalendar calendar : values()) {
      if (calendar.names.contains(wanted)) {
        return calendar;
      }
    }
    throw new IllegalArgumentException(
        "the calendar '%s' is not one of %s".formatted(name, Arrays.toString(values())));
  }

  /** Tells whether the dates name days that happened, and so convert to {@code java.time}. */
  public boolean isReal() {
    return this != NO_LEAP && this != ALL_LEAP && this != DAY_360;
  }

  /** Returns the name that CF prefers. */
  @Override
  public String toString() {
    return names.getFirst();
  }

  boolean hasYearZero() {
    return this != STANDARD && this != JULIAN;
  }

  /** Tells whether equal day numbers mean the same instant. TAI is leap seconds ahead. */
  boolean sharesDaysWith(CfCalendar other) {
    return this == other || (isReal() && other.isReal() && this != TAI && other != TAI);
  }

  int lastDayOfMonth(int year, int month) {
    return this == DAY_360 ? 30 : Month.of(month).length(isLeap(year));
  }

  private boolean isLeap(int year) {
    return switch (this) {
      case STANDARD -> year > 1582 ? Year.isLeap(year) : year % 4 == 0;
      case PROLEPTIC_GREGORIAN, TAI -> Year.isLeap(year);
      case JULIAN -> year % 4 == 0;
      case ALL_LEAP -> true;
      case NO_LEAP, DAY_360 -> false;
    };
  }

  /** Numbers a day. In real calendars, 0 is the Gregorian 1970-01-01. */
  long number(int year, int month, int day) {
    int before = Month.of(month).firstDayOfYear(isLeap(year)) + day - 2;
    return switch (this) {
      case STANDARD -> {
        long julian = JULIAN.number(year, month, day);
        yield julian < FIRST_GREGORIAN_DAY ? julian : PROLEPTIC_GREGORIAN.number(year, month, day);
      }
      case PROLEPTIC_GREGORIAN, TAI -> LocalDate.of(year, month, day).toEpochDay();
      case JULIAN -> JULIAN_ORIGIN + 365L * year + Math.ceilDiv(year, 4) + before;
      case NO_LEAP -> 365L * year + before;
      case ALL_LEAP -> 366L * year + before;
      case DAY_360 -> 360L * year + 30L * (month - 1) + day - 1;
    };
  }

  /** The inverse of {@link #number}. */
  Day day(long number) {
    return switch (this) {
      case STANDARD -> (number < FIRST_GREGORIAN_DAY ? JULIAN : PROLEPTIC_GREGORIAN).day(number);
      case PROLEPTIC_GREGORIAN, TAI -> {
        LocalDate date = LocalDate.ofEpochDay(number);
        yield new Day(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
      }
      case JULIAN -> within(Math.floorDiv(4 * (number - JULIAN_ORIGIN), JULIAN_CYCLE_DAYS), number);
      case NO_LEAP -> within(Math.floorDiv(number, 365), number);
      case ALL_LEAP -> within(Math.floorDiv(number, 366), number);
      case DAY_360 -> within(Math.floorDiv(number, 360), number);
    };
  }

  private Day within(long wideYear, long number) {
    int year = Math.toIntExact(wideYear);
    int day = (int) (number - number(year, 1, 1)) + 1;
    int month = 1;
    while (day > lastDayOfMonth(year, month)) {
      day -= lastDayOfMonth(year, month++);
    }
    return new Day(year, month, day);
  }
}
