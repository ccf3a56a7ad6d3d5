package io.hyperslab.time;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A date as files and people spell it. It names a period, as long as its last field. The formatters
 * of {@code java.time} do not serve, since they know only the days of one calendar.
 */
final class DateText {
  private static final String SECONDS = "(?<second>\\d{1,2})(?:[.,](?<fraction>\\d*))?";

  /** After a time and a space, an offset needs no sign: ARM's files say "00:00:00 0:00". */
  private static final String ZONE =
      "(?:\\s*(?:Z|UTC|GMT|UT))?"
          + "(?:(?:\\s*(?<sign>[-+])|\\s+)(?<zoneHour>\\d{1,2}?)(?::?(?<zoneMinute>\\d\\d))?)?"
          + "(?:\\s*(?:Z|UTC|GMT|\\(UTC\\)))?";

  private static final Pattern SEPARATED =
      Pattern.compile(
          "(?<year>[-+]?\\d{1,9})(?:[-/](?<month>\\d{1,2})(?:[-/](?<day>\\d{1,2})"
              + "(?:(?:\\s*T\\s*|_|\\s+)(?<hour>\\d{1,2})(?::(?<minute>\\d{1,2})(?::"
              + SECONDS
              + ")?)?)?"
              + ZONE
              + ")?)?",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern PACKED =
      Pattern.compile(
          "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)"
              + "(?:(?:T|\\s+)(?<hour>\\d\\d)(?::?(?<minute>\\d\\d)(?::?"
              + SECONDS
              + ")?)?)?"
              + ZONE,
          Pattern.CASE_INSENSITIVE);

  private static final int MOST_CHARACTERS = 100;
  private static final int NANO_DIGITS = 9;

  private final String text;
  private final Matcher fields;

  private DateText(String text, Matcher fields) {
    this.text = text;
    this.fields = fields;
  }

  static DateText of(String given) {
    String text = given.strip();
    for (Pattern form : new Pattern[] {PACKED, SEPARATED}) {
      Matcher fields = form.matcher(text);
      if (text.length() <= MOST_CHARACTERS && fields.matches() && isPlain(text, fields)) {
        return new DateText(text, fields);
      }
    }
    throw new IllegalArgumentException(
        "'%s' is not a date like 2001, 2001-02, 2001-02-03 or 2001-02-03T04:05:06".formatted(text));
  }

  /** In "2001-02-03-06" and "2001-02-03 0600", the end might be a time as well as a zone. */
  private static boolean isPlain(String text, Matcher fields) {
    String sign = fields.group("sign");
    if (fields.group("zoneHour") == null) {
      return true;
    }
    if (sign == null) {
      return fields.group("minute") != null;
    }
    return fields.group("hour") != null
        || sign.equals("+")
        || !Character.isDigit(text.charAt(fields.start("sign") - 1));
  }

  CfDate start(CfCalendar calendar) {
    try {
      String digits = (fraction() + "0".repeat(NANO_DIGITS)).substring(0, NANO_DIGITS);
      LocalTime time =
          LocalTime.of(
              field("hour", 0), field("minute", 0), field("second", 0), Integer.parseInt(digits));
      int east =
          ZoneOffset.ofHoursMinutes(field("zoneHour", 0), field("zoneMinute", 0)).getTotalSeconds();
      return CfDate.of(calendar, field("year", 0), field("month", 1), field("day", 1), time)
          .plus(Duration.ofSeconds("-".equals(fields.group("sign")) ? east : -east));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' is not a date: %s".formatted(text, e.getMessage()), e);
    }
  }

  CfDate end(CfCalendar calendar) {
    CfDate start = start(calendar);
    if (!has("day")) {
      return start.plusMonths(has("month") ? 1 : 12);
    }
    if (!has("minute")) {
      return start.plus(Duration.ofHours(has("hour") ? 1 : 24));
    }
    int unsaid = Math.max(0, NANO_DIGITS - fraction().length());
    return start.plus(
        has("second") ? Duration.ofNanos(Math.powExact(10L, unsaid)) : Duration.ofMinutes(1));
  }

  private String fraction() {
    return has("fraction") ? fields.group("fraction") : "";
  }

  private boolean has(String field) {
    return fields.group(field) != null;
  }

  private int field(String name, int otherwise) {
    return has(name) ? Integer.parseInt(fields.group(name)) : otherwise;
  }
}
