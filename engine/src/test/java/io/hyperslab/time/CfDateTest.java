package io.hyperslab.time;

import static io.hyperslab.time.CfCalendar.DAY_360;
import static io.hyperslab.time.CfCalendar.JULIAN;
import static io.hyperslab.time.CfCalendar.NO_LEAP;
import static io.hyperslab.time.CfCalendar.PROLEPTIC_GREGORIAN;
import static io.hyperslab.time.CfCalendar.STANDARD;
import static io.hyperslab.time.CfCalendar.TAI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CfDateTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          standard | hours since 1900-1-1 0:0:0.0                | 876582    | 2000-01-01T06:00:00
          standard | hours since 1-1-1 00:00:0.0                 | 17067072  | 1948-01-01T00:00:00
          standard | days since 1582-10-04                       | 1         | 1582-10-15T00:00:00
          standard | days since 0001-01-01                       | -1        | -0001-12-31T00:00:00
          standard | seconds since 1992-10-8 15:15:42.5 -6:00    | 0         | 1992-10-08T21:15:42.5
          standard | seconds since 2020-03-04 00:00:00 0:00      | 60        | 2020-03-04T00:01:00
          standard | seconds since 1970-01-01 00:00:00 UTC+0530  | 0         | 1969-12-31T18:30:00
          standard | seconds since 1970-01-01T00:00:00+00:00 UTC | 1         | 1970-01-01T00:00:01
          standard | Seconds Since 1970-01-01 UTC                | 0.25      | 1970-01-01T00:00:00.25
          standard | minutes since 2018-10-15_06:00:00           | 90        | 2018-10-15T07:30:00
          standard | hours since 2018-10-15 06                   | 1         | 2018-10-15T07:00:00
          standard | hr after 19991231T230000Z                   | 1         | 2000-01-01T00:00:00
          standard | weeks since 2000/02/22                      | 1         | 2000-02-29T00:00:00
          standard | days since 2000                             | -0.5      | 1999-12-31T12:00:00
          standard | days since 1900-01-01            | 43000.041666666664   | 2017-09-24T01:00:00
          julian   | days since 1900-02-28                       | 1         | 1900-02-29T00:00:00
          NOLEAP   | days since 0000-01-01                       | 789       | 0002-03-01T00:00:00
          365_day  | common_years since 1850-01-01               | 2         | 1852-01-01T00:00:00
          366_day  | days since 2001-02-28                       | 1         | 2001-02-29T00:00:00
          360_day  | months since 1960-01-30                     | 13        | 1961-02-30T00:00:00
          tai      | s since 1958-01-01                          | 86400     | 1958-01-02T00:00:00
          """)
  void readsUnitsAsFilesSpellThem(String calendar, String text, double value, String date) {
    TimeUnits units = TimeUnits.parse(text, CfCalendar.parse(calendar));
    assertThat(units.date(value)).hasToString(date);
    assertThat(units.value(CfDate.parse(date, units.calendar()))).isEqualTo(value);
    assertThat(TimeUnits.parse(units.toString(), units.calendar())).isEqualTo(units);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          standard | months since 1960-01-01         | no agreed length
          360_day  | years since 1960-01-01          | no agreed length
          standard | metres since 1960-01-01         | not a unit of time
          standard | days                            | not like 'days since
          standard | days since 0000-01-01           | year -1 is followed by year 1
          standard | days since 1582-10-10           | followed by 1582-10-15
          noleap   | days since 2000-02-29           | from 1 to 28
          360_day  | days since 2000-01-31           | from 1 to 30
          standard | days since 2000-13-01           | from 1 to 12
          standard | days since 2000-01-01 25:00     | is not a date
          standard | days since 2000-01-01 00:00 EST | is not a date
          standard | days since 2000-01-01-06        | is not a date
          standard | days since 999999999-01-01      | 900 million years
          tai      | days since 1957-12-31           | begins in 1958
          utc      | days since 2000-01-01           | 'utc' is not one of
          """)
  void refusesWhatItWouldHaveToGuess(String calendar, String text, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TimeUnits.parse(text, CfCalendar.parse(calendar)))
        .withMessageContaining(why);
  }

  @Test
  void realCalendarsAreThoseOfTheJdk() {
    var random = new Random(1);
    for (CfCalendar calendar : List.of(STANDARD, JULIAN, PROLEPTIC_GREGORIAN)) {
      var twin = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
      if (calendar != STANDARD) {
        twin.setGregorianChange(new Date(calendar == JULIAN ? Long.MAX_VALUE : Long.MIN_VALUE));
      }
      TimeUnits seconds =
          TimeUnits.parse("s since " + CfDate.from(Instant.EPOCH).in(calendar), calendar);
      for (int i = 0; i < 5000; i++) {
        long second = random.nextLong(-200_000_000_000L, 200_000_000_000L);
        twin.setTimeInMillis(1000 * second);
        int year = twin.get(Calendar.YEAR);
        if (twin.get(Calendar.ERA) == GregorianCalendar.BC) {
          year = calendar == PROLEPTIC_GREGORIAN ? 1 - year : -year;
        }
        CfDate date = seconds.date(second);
        assertThat(List.of(date.year(), date.month() - 1, date.day()))
            .containsExactly(year, twin.get(Calendar.MONTH), twin.get(Calendar.DAY_OF_MONTH));
        assertThat(date.toInstant()).isEqualTo(Instant.ofEpochSecond(second));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyDayFollowsTheOneBeforeAndParsesBack(CfCalendar calendar) {
    for (int year : calendar == TAI ? List.of(1999) : List.of(-2, 1581, 1899)) {
      CfDate date = CfDate.of(calendar, year, 1, 1);
      for (int i = 0; i < 1200; i++) {
        CfDate next = date.plus(Duration.ofDays(1));
        assertThat(CfDate.parse(next.toString(), calendar)).isEqualTo(next).isGreaterThan(date);
        assertThat(next.startOfMonth())
            .isEqualTo(date.startOfMonth().plusMonths(next.day() == 1 ? 1 : 0));
        date = next;
      }
    }
  }

  @Test
  void onlyRealDatesConvert() {
    assertThat(CfDate.of(STANDARD, 1582, 10, 4).toLocalDateTime())
        .isEqualTo(LocalDateTime.of(1582, 10, 14, 0, 0));
    assertThat(CfDate.of(TAI, 2000, 1, 1).toLocalDateTime()).hasYear(2000);
    assertThatThrownBy(CfDate.of(TAI, 2000, 1, 1)::toInstant).isInstanceOf(DateTimeException.class);
    CfDate model = CfDate.of(DAY_360, 2000, 1, 1);
    assertThatThrownBy(model::toLocalDateTime).hasMessageContaining("360_day calendar is no real");
    assertThatThrownBy(() -> model.in(NO_LEAP)).isInstanceOf(DateTimeException.class);
    assertThatThrownBy(() -> TimeUnits.parse("d since 2000-01-01", STANDARD).value(model))
        .isInstanceOf(DateTimeException.class);
  }

  @Test
  void keepsNanosecondsAndRefusesNumbersThatAreNoDates() {
    TimeUnits nanos = TimeUnits.parse("nanoseconds since 1970-01-01", STANDARD);
    CfDate date = nanos.date(1_700_000_000_123_456_789L);
    assertThat(date).hasToString("2023-11-14T22:13:20.123456789");
    assertThat(nanos.exactValue(date).longValueExact()).isEqualTo(1_700_000_000_123_456_789L);
    for (String unit : List.of("days", "weeks")) {
      TimeUnits units = TimeUnits.parse(unit + " since 1970-01-01", STANDARD);
      for (double value : new double[] {Double.NaN, 9.97e36, -9e18, 1e12}) {
        assertThatIllegalArgumentException().isThrownBy(() -> units.date(value));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2001, 2002-01-01T00:00:00",
    "2001-12, 2002-01-01T00:00:00",
    "2001-02-30, 2001-03-01T00:00:00",
    "2001-02-03T04, 2001-02-03T05:00:00",
    "2001-02-03 4:05Z, 2001-02-03T04:06:00",
    "2001-02-03 4:05:06, 2001-02-03T04:05:07",
    "2001-02-03 4:05:06.70, 2001-02-03T04:05:06.71"
  })
  void aTextNamesAPeriodAsLongAsItsLastField(String text, String end) {
    assertThat(CfDate.parseEnd(text, DAY_360)).hasToString(end);
  }
}
