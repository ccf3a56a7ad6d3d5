package io.hyperslab.time;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A date and time of day in one CF calendar, to the nanosecond, with no time zone but UTC.
 * Immutable. A date that its calendar lacks is an {@link IllegalArgumentException}. Dates of two
 * calendars are never equal; those of real calendars can be compared and subtracted.
 */
public final class CfDate implements Comparable<CfDate> {
  static final long DAY_SECONDS = 86_400;
  static final long DAY_NANOS = DAY_SECONDS * 1_000_000_000;
  private static final int MOST_YEARS = 900_000_000;
  private static final int FIRST_TAI_YEAR = 1958;

  private final CfCalendar calendar;
  private final long dayNumber;
  private final long nanoOfDay;
  private final CfCalendar.Day day;

  private CfDate(CfCalendar calendar, long dayNumber, long nanoOfDay) {
    this.calendar = calendar;
    this.dayNumber = dayNumber;
    this.nanoOfDay = nanoOfDay;
    if (dayNumber < -370L * MOST_YEARS || dayNumber > 370L * MOST_YEARS) {
      throw tooFar();
    }
    day = calendar.day(dayNumber);
    if (Math.abs(day.year()) > MOST_YEARS) {
      throw tooFar();
    }
    if (calendar == CfCalendar.TAI && day.year() < FIRST_TAI_YEAR) {
      throw new IllegalArgumentException("the tai calendar begins in 1958, after " + this);
    }
  }

  /** Returns the start of a day. Months and days count from 1. */
  public static CfDate of(CfCalendar calendar, int year, int month, int day) {
    return of(calendar, year, month, day, LocalTime.MIDNIGHT);
  }

  /** Returns a time of a day. */
  public static CfDate of(CfCalendar calendar, int year, int month, int day, LocalTime time) {
    if (year < -MOST_YEARS || year > MOST_YEARS) {
      throw tooFar();
    }
    int counted = year < 0 && !calendar.hasYearZero() ? year + 1 : year;
    String why = null;
    if (year == 0 && !calendar.hasYearZero()) {
      why = "year -1 is followed by year 1";
    } else if (month < 1 || month > 12) {
      why = "months run from 1 to 12";
    } else if (day < 1 || day > calendar.lastDayOfMonth(counted, month)) {
      why = "that month's days run from 1 to " + calendar.lastDayOfMonth(counted, month);
    } else if (calendar == CfCalendar.STANDARD
        && year == 1582
        && month == 10
        && day > 4
        && day < 15) {
      why = "1582-10-04 is followed by 1582-10-15";
    }
    if (why != null) {
      throw new IllegalArgumentException(
          "the %s calendar has no %s: %s".formatted(calendar, spell(year, month, day), why));
    }
    return new CfDate(calendar, calendar.number(counted, month, day), time.toNanoOfDay());
  }

  /** Returns the same date in the proleptic Gregorian calendar. */
  public static CfDate from(LocalDateTime time) {
    return new CfDate(
        CfCalendar.PROLEPTIC_GREGORIAN,
        time.toLocalDate().toEpochDay(),
        time.toLocalTime().toNanoOfDay());
  }

  /** Returns the instant's date in UTC, in the proleptic Gregorian calendar. */
  public static CfDate from(Instant instant) {
    return from(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
  }

  /**
   * Returns the first instant of the period that a text names, such as "2001", "2001-2",
   * "2001-02-03 4:05" or "2001-02-03T04:05:06.5+01:00". A time zone is taken off.
   */
  public static CfDate parse(String text, CfCalendar calendar) {
    return DateText.of(text).start(calendar);
  }

  /** Returns the first instant after that period: for "2001-02", the start of March. */
  public static CfDate parseEnd(String text, CfCalendar calendar) {
    return DateText.of(text).end(calendar);
  }

  /** Returns the calendar. */
  public CfCalendar calendar() {
    return calendar;
  }

  /** Returns the year. In the standard and Julian calendars, the one before 1 is -1. */
  public int year() {
    return day.year() <= 0 && !calendar.hasYearZero() ? day.year() - 1 : day.year();
  }

  /** Returns the month, from 1 to 12. */
  public int month() {
    return day.month();
  }

  /** Returns the day of the month, from 1. */
  public int day() {
    return day.day();
  }

  /** Returns the day of the year, from 1. As in cftime, the days that 1582 skipped count. */
  public int dayOfYear() {
    int days = day();
    for (int earlier = 1; earlier < month(); earlier++) {
      days += calendar.lastDayOfMonth(day.year(), earlier);
    }
    return days;
  }

  /** Returns the time of day. */
  public LocalTime time() {
    return LocalTime.ofNanoOfDay(nanoOfDay);
  }

  /** Returns the first instant of this date's month. */
  public CfDate startOfMonth() {
    return of(calendar, year(), month(), 1);
  }

  /** Moves by months of the calendar, to the month's last day if it is too short. */
  public CfDate plusMonths(int months) {
    long count = 12L * day.year() + day.month() - 1 + months;
    int year = (int) Math.floorDiv(count, 12);
    int month = Math.floorMod(count, 12) + 1;
    int last = calendar.lastDayOfMonth(year, month);
    int named = year <= 0 && !calendar.hasYearZero() ? year - 1 : year;
    return of(calendar, named, month, Math.min(day(), last), time());
  }

  /** Moves by a length of time, which may be negative. */
  public CfDate plus(Duration time) {
    long seconds = time.getSeconds();
    return plus(
        Math.floorDiv(seconds, DAY_SECONDS),
        Math.floorMod(seconds, DAY_SECONDS) * 1_000_000_000 + time.getNano());
  }

  CfDate plus(long days, long nanos) {
    if (days < Long.MIN_VALUE / 2 || days > Long.MAX_VALUE / 2) {
      throw tooFar();
    }
    long sum = nanoOfDay + nanos;
    return new CfDate(
        calendar, dayNumber + days + Math.floorDiv(sum, DAY_NANOS), Math.floorMod(sum, DAY_NANOS));
  }

  /** Returns the time from another date to this one. */
  public Duration since(CfDate earlier) {
    earlier.requireDaysOf(calendar);
    return Duration.ofDays(dayNumber - earlier.dayNumber).plusNanos(nanoOfDay - earlier.nanoOfDay);
  }

  /**
   * Returns the same instant in another calendar: the Julian 1582-10-05 is the Gregorian
   * 1582-10-15.
   *
   * @throws DateTimeException if the calendars differ and one is a model's, or TAI
   */
  public CfDate in(CfCalendar other) {
    requireDaysOf(other);
    return new CfDate(other, dayNumber, nanoOfDay);
  }

  /**
   * Returns the same day and time in the ISO calendar, which renames Julian dates as {@link #in}
   * does.
   *
   * @throws DateTimeException unless the calendar {@linkplain CfCalendar#isReal is real}
   */
  public LocalDateTime toLocalDateTime() {
    if (!calendar.isReal()) {
      throw new DateTimeException(
          "%s of the %s calendar is no real date, so java.time has none for it; use year(), month() and day()"
              .formatted(this, calendar));
    }
    return LocalDate.ofEpochDay(dayNumber).atTime(time());
  }

  /**
   * Returns the instant.
   *
   * @throws DateTimeException in a model's calendar, or TAI
   */
  public Instant toInstant() {
    LocalDateTime time = toLocalDateTime();
    requireDaysOf(CfCalendar.PROLEPTIC_GREGORIAN);
    return time.toInstant(ZoneOffset.UTC);
  }

  private void requireDaysOf(CfCalendar other) {
    if (!calendar.sharesDaysWith(other)) {
      throw new DateTimeException(
          "%s of the %s calendar is no instant of the %s calendar"
              .formatted(this, calendar, other));
    }
  }

  static IllegalArgumentException tooFar() {
    return new IllegalArgumentException("dates end 900 million years from year 0");
  }

  @Override
  public int compareTo(CfDate other) {
    other.requireDaysOf(calendar);
    return dayNumber == other.dayNumber
        ? Long.compare(nanoOfDay, other.nanoOfDay)
        : Long.compare(dayNumber, other.dayNumber);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CfDate that
        && calendar == that.calendar
        && dayNumber == that.dayNumber
        && nanoOfDay == that.nanoOfDay;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(dayNumber) + Long.hashCode(nanoOfDay);
  }

  /** Returns a text like "2001-02-30T04:05:06.5", which {@link #parse} accepts. */
  @Override
  public String toString() {
    return spell(year(), month(), day()) + "T" + DateTimeFormatter.ISO_LOCAL_TIME.format(time());
  }

  private static String spell(int year, int month, int day) {
    return String.format(
        Locale.ROOT, "%s%04d-%02d-%02d", year < 0 ? "-" : "", Math.abs(year), month, day);
  }
}
