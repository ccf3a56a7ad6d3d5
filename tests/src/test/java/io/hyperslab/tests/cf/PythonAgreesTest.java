package io.hyperslab.tests.cf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cf.Subset;
import io.hyperslab.cf.Times;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.time.CfCalendar;
import io.hyperslab.time.CfDate;
import io.hyperslab.time.TimeUnits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds dates to cftime, and time axes and selections to xarray. */
@Tag("reference")
class PythonAgreesTest {
  @TempDir Path folder;

  private List<String[]> answers(Object... arguments) throws IOException {
    try (InputStream source = getClass().getResourceAsStream("answers.py")) {
      return Tools.python(new String(source.readAllBytes(), UTF_8), arguments)
          .lines()
          .map(line -> line.split("\t", -1))
          .toList();
    }
  }

  private static CfDate date(CfCalendar calendar, String fields) {
    int[] n = Arrays.stream(fields.split(" ", -1)).mapToInt(Integer::parseInt).toArray();
    return CfDate.of(calendar, n[0], n[1], n[2], LocalTime.of(n[3], n[4], n[5], n[6]));
  }

  @Test
  void randomDatesAndUnitsAreCftimesInEveryCalendar() throws IOException {
    List<String[]> cases = answers("dates");
    assertThat(cases).hasSize(9 * 1500);
    int roundedTwice = 0;
    for (String[] fields : cases) {
      String label = String.join(" | ", fields);
      CfCalendar calendar = CfCalendar.parse(fields[0]);
      TimeUnits units = TimeUnits.parse(fields[1], calendar);
      CfDate ours =
          fields[2].matches("-?\\d+")
              ? units.date(Long.parseLong(fields[2]))
              : units.date(Double.parseDouble(fields[2]));
      CfDate theirs = date(calendar, fields[3]);
      if (!ours.equals(theirs)) {
        // cftime rounds its product to 64 bits first, which can move it onto half a microsecond.
        assertThat(ours.since(theirs).abs()).as(label).isEqualTo(Duration.ofNanos(1000));
        roundedTwice++;
      }
      assertThat(theirs.dayOfYear()).as(label).isEqualTo(Integer.parseInt(fields[4]));
      assertThat(units.value(date(calendar, fields[5])))
          .as(label)
          .isEqualTo(Double.parseDouble(fields[6]));
    }
    assertThat(roundedTwice).isLessThan(cases.size() / 1000);
  }

  @Test
  void everyTimeVariableOfTheCorpusIsXarrays() throws IOException {
    var files = new ArrayList<Path>();
    for (String part : List.of("cdf", "h5", "field", "e3sm")) {
      files.addAll(Shared.files("corpus/" + part));
    }
    files.removeIf(path -> path.endsWith("COPYRIGHT"));
    List<String[]> cases = answers("corpus", files);
    assertThat(cases).hasSizeGreaterThan(30);
    var differences = new TreeMap<String, String>();
    for (String[] fields : cases) {
      try (var file = ArrayFile.open(Path.of(fields[0]))) {
        var variable = file.variable(fields[1]);
        String label = file.path().getFileName() + " " + variable.path();
        var ours = Times.read(file, variable);
        if (fields[2].equals("refused")) {
          // xarray fails on times that were never written, and on none at all.
          assertThat(ours).as(label).allMatch(Objects::isNull);
          continue;
        }
        String[] theirs = fields[2].isEmpty() ? new String[0] : fields[2].split(",", -1);
        assertThat(ours).as(label).hasSameSizeAs(theirs);
        for (int i = 0; i < theirs.length; i++) {
          CfDate date = ours.get(i);
          // xarray keeps the nanoseconds of a float's rounding error.
          if (date == null || theirs[i].equals("missing")
              ? date != null || !theirs[i].equals("missing")
              : date.since(date(date.calendar(), theirs[i])).abs().toNanos() >= 1000) {
            differences.putIfAbsent(label, date + ", not " + theirs[i]);
          }
        }
      }
    }
    assertThat(differences).isEmpty();
    List<String> compared = cases.stream().map(fields -> fields[0] + fields[1]).toList();
    for (Path path : files) {
      try (var file = ArrayFile.open(path)) {
        for (var variable : file.variables()) {
          if (Times.units(file, variable).isPresent()) {
            assertThat(compared).contains(path + variable.path());
          }
        }
      }
    }
  }

  @Test
  void randomSelectionsAreXarrays() throws IOException {
    int read = 0;
    for (String[] fields : answers("selections", folder)) {
      String label = fields[0] + " " + fields[1];
      try (var file = ArrayFile.open(Path.of(fields[0]))) {
        if (fields[2].matches(".*\\b0\\b.*")) {
          assertThatThrownBy(() -> select(file, fields[1]), label).hasMessageContaining("no value");
          continue;
        }
        Subset subset = select(file, fields[1]);
        assertThat(Arrays.toString(subset.shape().lengths())).as(label).isEqualTo(fields[2]);
        long[] cells = subset.readLongs();
        assertThat(IntStream.range(0, cells.length).mapToLong(i -> cells[i] * (i % 1009)).sum())
            .as(label)
            .isEqualTo(Long.parseLong(fields[3]));
        assertThat(subset.axis("lon").values())
            .as(label)
            .containsExactly(
                Arrays.stream(fields[4].split(" ", -1)).mapToDouble(Double::parseDouble).toArray());
        read++;
      }
    }
    assertThat(read).isGreaterThan(300);
  }

  private static Subset select(ArrayFile file, String steps) throws IOException {
    Subset subset = Subset.of(file, "cell");
    for (String step : steps.split(";", -1)) {
      String[] words = step.split(",", -1);
      String name = words[1];
      if (words[0].equals("nearest")) {
        subset =
            name.equals("time")
                ? subset.nearest(name, words[2])
                : subset.nearest(name, Double.parseDouble(words[2]));
      } else {
        subset = subset.where(subset.axis(name).select(words[2] + ".." + words[3]));
      }
    }
    return subset;
  }
}
