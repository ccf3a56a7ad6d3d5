package io.hyperslab.tests.cf;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.time.CfCalendar.DAY_360;
import static io.hyperslab.time.CfCalendar.STANDARD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cf.Axis;
import io.hyperslab.cf.Subset;
import io.hyperslab.cf.Times;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.time.CfDate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  @TempDir Path folder;
  private ArrayFile file;

  @BeforeEach
  void createAxes() throws IOException {
    file = ArrayFile.create(folder.resolve("axes.nc"), NetCdf4.FORMAT, Schema.builder().build());
    axis("lat", FLOAT32, "degrees_north", 21, i -> 1 - i / 10.0);
    axis("x", FLOAT64, "m", 10, i -> i * 0.1);
    axis("lon", FLOAT32, "degrees_east", 36, i -> 10 * i);
    axis("closed", FLOAT64, "degree_E", 37, i -> 10 * i);
    axis("west", FLOAT64, "degrees_east", 36, i -> 170 - 10 * i);
    axis("pacific", FLOAT64, "degrees_east", 21, i -> 100 + 10 * i);
    axis("fine", FLOAT32, "degrees_east", 3600, i -> i / 10.0);
    axis("time", FLOAT64, "days since 2000-01-01", 4 * 3653, i -> i / 4.0);
    axis("hours", FLOAT32, "days since 2000-01-01", 48, i -> i / 24.0);
    axis("steps", INT32, "hours since 2000-01-01", 5000, i -> i);
    axis("summed", FLOAT64, "days since 2000-01-01", 30, i -> i / 10.0 - 1e-13);
    axis("months", FLOAT64, "months since 2000-01-01", 5, i -> i);
    axis("mixed", FLOAT64, "m", 6, i -> new double[] {3, 9, 1, Double.NaN, 2, 2}[i]);
  }

  @AfterEach
  void close() throws IOException {
    file.abort();
  }

  private Variable axis(String name, Primitive type, String units, int n, IntToDoubleFunction at)
      throws IOException {
    var schema = Schema.builder();
    Variable axis = schema.variable(name, type, schema.dimension(name, n));
    file.define(schema.attribute(axis, "units", units).build());
    file.write(axis, IntStream.range(0, n).mapToDouble(at).toArray());
    return axis;
  }

  /** Runs are FIRST-LAST, and then any shift. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          lat     | -0.3..0.1                    | 9-13
          lat     | 0.1..-.3                     | 9-13
          lat     | 0.7                          | 3-3
          lat     | ..-0.9                       | 19-20
          lat     | 9e-1..                       | 0-1
          x       | 0.3..0.7                     | 3-7
          x       | 0.3000001..0.6999999         | 4-6
          mixed   | 1..3                         | 0-0 2-2 4-5
          lon     | 20..50                       | 2-5
          lon     | -120..-100                   | 24-26
          lon     | -20..20                      | 34-35@-360 0-2
          lon     | 340..20                      | 34-35@-360 0-2
          lon     | 340..380                     | 34-35 0-2@360
          lon     | -180..180                    | 19-35@-360 0-18
          lon     | 0..360                       | 0-35
          lon     | 360..0                       | 0-35
          lon     | -10                          | 35-35
          closed  | -20..20                      | 34-35@-360 0-2
          closed  | 0..360                       | 0-36
          closed  | 0..10                        | 0-1
          west    | 160..-170                    | 34-35@360 0-1
          pacific | 130..-70                     | 3-19
          pacific | 280..240                     | 14-18
          pacific | 290..110                     | 1-19
          pacific | -180..180                    | 0-20
          fine    | -0.3..0.3                    | 3597-3599@-360 0-3
          time    | 2000-01-02                   | 4-7
          time    | 2000-01-02T06..2000-1-2 18:0 | 5-7
          time    | 2000-02..2000-01             | 0-239
          time    | 2000-12..2000                | 1340-1463
          time    | 2009-12-31..                 | 14608-14611
          time    | ..2000-01-01T07:00+01:00     | 0-1
          time    | 20000102..20000102           | 4-7
          time    | 1..2                         | 4-8
          time    | 2001.0..2002.0               | 8004-8008
          time    | 3000..3001                   | 12000-12004
          time    | ..1000                       | 0-4000
          hours   | 2000                         | 0-47
          hours   | 2000..                       | 0-47
          hours   | ..2000                       | 0-47
          hours   | 2000-01-01T01..2000-01-01T07 | 1-7
          hours   | 2000-01-02T17:00:00.000      | 41-41
          steps   | 2000-01-01T00:01..2000-01-01 | 1-23
          summed  | 2000-01-02                   | 10-19
          months  | 1..2                         | 1-2
          """)
  void takesRangesAsPeopleTypeThem(String name, String range, String runs) throws IOException {
    assertThat(
            Axis.of(file, name).select(range).runs().stream()
                .map(run ->
                    run.start()
                        + "-"
                        + (run.start() + run.count() - 1)
                        + (run.shift() == 0 ? "" : "@" + (long) run.shift()))
                .collect(Collectors.joining(" ")))
        .isEqualTo(runs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          lat     | 5..6             | 'lat' has no value between 5 and 6: it runs from -1 to 1
          lat     | 0.12             | no value at 0.12: it runs from -1 to 1, and the nearest is 0.1
          lat     | 1...2            | give FROM..TO
          lat     | 0:1              | '0:1' is not one; a range is FROM..TO
          lat     | 2000-01-01       | holds no dates: its units are 'degrees_north'
          lon     | 30..10           | give 10..30 for the 20 degrees between them, or 30..370
          pacific | 350..10          | no value between 350 and 10
          time    | 2001..2002       | give 2001-01..2002-12 for dates, or 2001.0..2002.0 for numbers
          time    | 1990-01..1991-01 | it runs from 2000-01-01T00:00:00 to 2009-12-31T18:00:00
          time    | 2000-01-01T05    | the nearest is 2000-01-01T06:00:00
          time    | 2001-02-30       | the standard calendar has no 2001-02-30
          time    | 5..2001-02-03    | the number 5 and the date 2001-02-03
          time    | yesterday        | 'yesterday' is not a date like
          hours   | 1999             | no value in 1999
          months  | 2000-02          | 'months' have no agreed length in the standard calendar
          latt    | 1                | no variable 'latt'; did you mean 'lat'?
          """)
  void saysWhyARangeIsEmptyOrAmbiguous(String name, String range, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Axis.of(file, name).select(range))
        .withMessageContaining(why);
  }

  @Test
  void theNearestLiesAcrossTheSeamAndTiesGoUp() throws IOException {
    assertThat(Axis.of(file, "lon").nearest(358).values()).containsExactly(0);
    assertThat(Axis.of(file, "lon").nearest(-12).values()).containsExactly(350);
    assertThat(Axis.of(file, "west").nearest(15).values()).containsExactly(20);
    assertThat(Axis.of(file, "mixed").nearest(100).values()).containsExactly(9);
    assertThat(Axis.of(file, "time").nearest("2000-03-01 03:00").dates())
        .containsExactly(CfDate.parse("2000-03-01 06:00", STANDARD));
  }

  @Test
  void aSubsetHoldsTheCellsAtItsOwnCoordinates() throws IOException {
    var schema = Schema.builder();
    List<String> names = List.of("west", "x", "lon");
    Variable cell =
        schema.variable(
            "group/cell",
            INT32,
            file.dimension("west"),
            file.dimension("x"),
            file.dimension("lon"));
    file.define(schema.attribute(cell, "scale_factor", 2.0).build());
    file.write(cell, IntStream.range(0, 36 * 10 * 36).toArray());
    var random = new Random(2);
    for (int round = 0; round < 100; round++) {
      Subset subset = Subset.of(file, "group/cell").between("x", random.nextDouble(0.9), 0.9);
      for (String name : List.of("west", "lon")) {
        double from = random.nextDouble(-400, 400);
        subset = subset.between(name, from, from + random.nextDouble(10, 360));
        assertThat(Arrays.stream(subset.axis(name).values()).boxed().toList())
            .isSortedAccordingTo((a, b) -> name.equals("lon") ? a.compareTo(b) : b.compareTo(a));
      }
      double[] values = subset.readDecoded();
      int at = 0;
      for (double west : subset.axis(names.get(0)).values()) {
        for (double x : subset.axis(names.get(1)).values()) {
          for (double lon : subset.axis(names.get(2)).values()) {
            long row = Math.floorMod((int) (170 - west) / 10, 36) * 10L + Math.round(x * 10);
            assertThat(values[at++]).isEqualTo(2 * (row * 36 + Math.floorMod((int) lon / 10, 36)));
          }
        }
      }
      assertThat(at).isPositive().isEqualTo(values.length);
    }
    assertThatThrownBy(() -> Subset.of(file, "group/cell").nearest("longitude", 0))
        .hasMessageEndingWith("has no coordinate 'longitude'; did you mean 'lon'?");
    assertThatThrownBy(() -> Subset.of(file, "group/cell").where(Axis.of(file, "lat")))
        .hasMessageContaining("does not lie along '/lat'");
  }

  @Test
  void slicesCountWithinTheSelectionAndNeedNoCoordinate() throws IOException {
    var schema = Schema.builder();
    Dimension member = schema.dimension("member", 3);
    Variable cell = schema.variable("cell", INT32, member, file.dimension("lon"));
    Variable weight = schema.variable("weight", INT32, member);
    file.define(schema.build());
    file.write(cell, IntStream.range(0, 3 * 36).toArray());
    file.write(weight, new int[] {7, 8, 9});
    Subset part =
        Subset.of(file, "cell").slice("member", 1, 3).between("lon", -20, 20).slice("lon", 1, 3);
    assertThat(part.readFloats()).containsExactly(71, 36, 107, 72);
    assertThat(part.axis("lon").values()).containsExactly(-10, 0);
    assertThat(part.nearest("weight", 0).readDoubles()).containsExactly(71, 36);
    assertThatThrownBy(() -> part.slice("lon", 1, 3)).hasMessageEndingWith("whose length is 2");
  }

  @Test
  void datesAndTheirBoundsGoBothWays() throws IOException {
    var schema = Schema.builder();
    Dimension records = schema.unlimited("t");
    Variable time = schema.variable("valid_time", INT32, records);
    Variable ends = schema.variable("ends", FLOAT64, records, schema.dimension("two", 2));
    schema.attribute(time, "units", "days since 2000-01-01").attribute(time, "calendar", "360_day");
    file.define(schema.attribute(time, "bounds", "ends").build());
    Times.write(file, time, dates("2000-01-16", "2000-02-16"));
    Times.write(file, ends, dates("2000-01", "2000-02", "2000-02", "2000-02-30 12:00"));

    assertThat(file.readDoubles("ends")).containsExactly(0, 30, 30, 59.5);
    Axis february = Axis.of(file, "valid_time").during("2000-02");
    assertThat(february.dates()).isEqualTo(dates("2000-02-16"));
    assertThat(february.readBounds()).containsExactly(30, 59.5);
    assertThat(february.readDateBounds()).isEqualTo(dates("2000-02", "2000-02-30 12:00"));
    assertThatThrownBy(() -> Axis.of(file, "t"))
        .hasMessageContaining("no coordinate variable")
        .hasMessageContaining("valid_time");

    file.writeDouble(ends, 60, 2, 0);
    assertThat(Times.read(file, time)).hasSize(3).last().isNull();
    assertThatThrownBy(() -> Axis.of(file, "valid_time").dates())
        .hasMessageContaining("no date at index 2: it is missing");
    assertThatThrownBy(() -> Times.write(file, time, dates("2000-01-01 12:00")))
        .isInstanceOf(RangeException.class)
        .hasMessageContaining("is 0.5 days since");
  }

  private static List<CfDate> dates(String... texts) {
    return Arrays.stream(texts).map(text -> CfDate.parse(text, DAY_360)).toList();
  }

  @Test
  void nanosecondsStayApart() throws IOException {
    Variable time = axis("ns", INT64, "nanoseconds since 1970-01-01", 3, _ -> 0);
    List<CfDate> dates =
        IntStream.range(1, 4)
            .mapToObj(i -> CfDate.parse("2024-01-01T00:00:00.00000000" + i, STANDARD))
            .toList();
    Times.write(file, time, dates);
    assertThat(Axis.of(file, "ns").between(dates.get(2), dates.get(1)).dates())
        .isEqualTo(dates.subList(1, 3));
  }

  @Test
  void aSelectedAxisGoesIntoAnotherFile() throws IOException {
    long[] nanos = {1_700_000_000_000_000_001L, 1_700_000_000_000_000_002L};
    file.write(axis("ns", INT64, "ns since 1970-01-01", 2, _ -> 0), nanos);
    file.define(file.variable("lon"), Attribute.of("valid_range", 0f, 360f));
    List<Axis> axes = List.of(Axis.of(file, "lon").between(-10, 10), Axis.of(file, "ns"));
    var schema = Schema.builder();
    for (Axis axis : axes) {
      axis.define(schema);
    }
    try (var out = ArrayFile.create(folder.resolve("out.nc"), NetCdf4.FORMAT, schema.build())) {
      for (Axis axis : axes) {
        axis.write(out);
      }
      assertThat(out.readDecoded("lon")).containsExactly(-10, 0, 10);
      assertThat(out.textAttribute("lon", "units")).isEqualTo("degrees_east");
      assertThat(out.readLongs("ns")).isEqualTo(nanos);
    }
  }

  @Test
  void boundsTurnWithTheirLongitudes() throws IOException {
    var schema = Schema.builder();
    Variable ends =
        schema.variable("lon_bnds", FLOAT64, file.dimension("lon"), schema.dimension("two", 2));
    file.define(schema.build());
    file.define(file.variable("lon"), Attribute.of("bounds", "lon_bnds"));
    file.write(ends, IntStream.range(0, 72).map(i -> 10 * (i / 2 + i % 2) - 5).toArray());
    assertThat(Axis.of(file, "lon").between(-10, 0).readBounds()).containsExactly(-15, -5, -5, 5);
  }

  @Test
  void aMonthSpansFilesOfDifferentEpochs() throws IOException {
    try (var joined = ArrayFile.openJoined(DailyFiles.write(folder), "time")) {
      Axis time = Axis.of(joined, "time");
      assertThat(time.groupBy(CfDate::month).values())
          .extracting(Axis::length)
          .containsExactly(30, 30, 30);
      Subset cell = Subset.of(joined, "tas").nearest("lat", 51).nearest("lon", -1);
      assertThat(cell.during("time", "2001-02").readDecoded()).hasSize(30).containsOnly(Double.NaN);
      assertThat(cell.during("time", "2001-02").axis("time").dates().getLast())
          .hasToString("2001-02-30T12:00:00");
    }
  }
}
