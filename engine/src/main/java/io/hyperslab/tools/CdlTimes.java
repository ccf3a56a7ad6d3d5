package io.hyperslab.tools;

import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Spells the numbers of one time variable as ncdump's dates. */
final class CdlTimes {
  private static final double MOST_MONTHS = 1e9;

  private final TimeUnits units;

  /** The months of the calendar in a unit, or 0 if the unit has a fixed length. */
  private final int months;

  private final double scale;
  private final double offset;

  private CdlTimes(TimeUnits units, int months, double scale, double offset) {
    this.scale = scale;
    this.offset = offset;
    this.units = units;
    this.months = months;
  }

  /** Returns null unless a variable's attributes give its numbers dates. */
  static @Nullable CdlTimes of(List<Attribute> attributes) {
    String units = CdlAttributes.text(attributes, "units").strip();
    if (!TimeUnits.isTime(units)) {
      return null;
    }
    String name = CdlAttributes.text(attributes, "calendar");
    String unit = units.split("\\s", 2)[0];
    try {
      CfCalendar calendar = name.isBlank() ? CfCalendar.STANDARD : CfCalendar.parse(name);
      int months =
          switch (unit.toLowerCase(Locale.ROOT)) {
            case "month", "months" -> calendar == CfCalendar.DAY_360 ? 0 : 1;
            case "year", "years", "yr" -> 12;
            default -> 0;
          };
      String fixed = months == 0 ? units : "days" + units.substring(unit.length());
      return new CdlTimes(TimeUnits.parse(fixed, calendar), months, 1, 0).packedAs(attributes);
    } catch (IllegalArgumentException _) {
      return null;
    }
  }

  /** Returns the dates of a variable with these units, and the packing of its own attributes. */
  CdlTimes packedAs(List<Attribute> attributes) {
    return new CdlTimes(
        units, months, number(attributes, "scale_factor", 1), number(attributes, "add_offset", 0));
  }

  boolean isPacked() {
    return scale != 1 || offset != 0;
  }

  private static double number(List<Attribute> attributes, String name, double otherwise) {
    for (Attribute attribute : attributes) {
      if (attribute.name().equals(name)
          && attribute.values() instanceof Numbers numbers
          && numbers.primitive() != Primitive.CHAR
          && numbers.count() == 1) {
        return numbers.getDouble(0);
      }
    }
    return otherwise;
  }

  /** Returns a quoted date, or null for a number that has none. */
  @Nullable String spell(Numbers numbers, int index) {
    double value = numbers.getDouble(index) * scale + offset;
    Primitive type = numbers.primitive();
    boolean isLong = !isPacked() && !Elements.isFloating(type) && value < 0x1p63;
    try {
      if (months == 0) {
        return quoted(isLong ? units.date(numbers.getLong(index)) : units.date(value));
      }
      double count = value * months;
      return Math.abs(count) < MOST_MONTHS
          ? quoted(units.epoch().plusMonths((int) (count + Math.copySign(1e-10, count))))
          : null;
    } catch (IllegalArgumentException _) {
      return null;
    }
  }

  /** The zeros at the end of a time of day are left out. */
  private static String quoted(CfDate date) {
    LocalTime time = date.time();
    var text = new StringBuilder(date.year() < 0 ? "\"-" : "\"");
    pad(text, Math.abs(date.year()), 4);
    pad(text.append('-'), date.month(), 2);
    pad(text.append('-'), date.day(), 2);
    long nanos = time.toNanoOfDay();
    if (nanos != 0) {
      pad(text.append(' '), time.getHour(), 2);
    }
    if (nanos % 3_600_000_000_000L != 0) {
      pad(text.append(':'), time.getMinute(), 2);
    }
    if (time.getNano() != 0) {
      text.append(':').append(time.getSecond()).append('.');
      boolean isMicros = time.getNano() % 1000 == 0;
      pad(text, isMicros ? time.getNano() / 1000 : time.getNano(), isMicros ? 6 : 9);
    } else if (time.getSecond() != 0) {
      pad(text.append(':'), time.getSecond(), 2);
    }
    return text.append('"').toString();
  }

  private static void pad(StringBuilder text, int value, int width) {
    String digits = Integer.toString(value);
    text.repeat('0', Math.max(0, width - digits.length())).append(digits);
  }
}
