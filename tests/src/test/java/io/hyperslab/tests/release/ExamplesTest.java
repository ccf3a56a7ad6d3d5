package io.hyperslab.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.tests.cf.DailyFiles;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every program in examples/ as its header tells a newcomer to. */
class ExamplesTest {
  private static final Map<String, String> OUTPUTS =
      Map.ofEntries(
          Map.entry("Quickstart", "1440 values of 288.15 K"),
          Map.entry("TimeSeries", "5 hours: [11.5, 11.25, 10.75, 10.5, 10.25]"),
          Map.entry("MonthlyMean", "3 months, of shape [3, 7, 11]"),
          Map.entry("ManyFiles", "[0.0, 0.5, 1.0, 1.5, 2.0, 2.5]\n6 hours"),
          Map.entry("Checkpoint", "the last cell is rank 3's"),
          Map.entry("MeshOutput", "[10.0, 11.0, 12.0, 13.0, 14.0, 15.0]"),
          Map.entry("DetachedWriting", "[0, 0, 1, -1, 2, -2]"),
          Map.entry("InterleavedFile", "4000 ints are in place"),
          Map.entry("Datatypes", "[7, 4] [1.0, 4.0, 7.0, 10.0]"),
          Map.entry("Compressed", "VARIABLE /scan/frames\n[0.5, 0.5]"),
          Map.entry("FieldSteps", "4096 cells and 300 particles"),
          Map.entry("Soundings", "FLOAT32[31200.0, 33450.0] [fog, clear]\n/2026/height"),
          Map.entry("SumRanks", "4 ranks sum to 6"),
          Map.entry("HaloExchange", "4 tiles agree with the serial solution"),
          Map.entry("Messages", "sum 6.0, farthest -5.0, rows of 2\nthe steepest step is 3.0"),
          Map.entry("Sources", "[1, 2, 3] from bytes, a source and a server"),
          Map.entry("Stoppable", "stopped after step 1000"),
          Map.entry("WritingBehind", "10 records"),
          Map.entry("HeatSolver", "saved step 20"));

  @TempDir Path folder;

  static List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(Shared.project().resolve("examples"))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".java"))
          .map(name -> name.replace(".java", ""))
          .sorted()
          .toList();
    }
  }

  static Path source(String name) {
    return Shared.project().resolve("examples/" + name + ".java");
  }

  @ParameterizedTest
  @MethodSource("names")
  void printsItsResultAndNoWarning(String name) throws IOException {
    assertThat(OUTPUTS).containsKey(name);
    Tools.Result result = run(name);
    assertThat(result.ok()).contains(OUTPUTS.get(name));
    assertThat(result.err()).isEmpty();
  }

  @Test
  @Tag("reference")
  void xarrayDecodesTheTimeSeries() throws IOException {
    run("TimeSeries").ok();
    String script =
        """
        import sys, xarray
        data = xarray.open_dataset(sys.argv[1])
        last = data.temperature.sel(time="2026-01-01T04:00")
        print(float(last), last.units, data.title)
        """;
    assertThat(Tools.python(script, folder.resolve("station.nc")))
        .isEqualTo("10.25 °C Harbour weather station\n");
  }

  @Test
  @Tag("reference")
  void theMonthlyMeanIsXarraysOwn() throws IOException {
    run("MonthlyMean").ok();
    String script =
        """
        import glob, sys, numpy, xarray
        days = [xarray.load_dataset(name) for name in sorted(glob.glob(sys.argv[1] + "/tas_*.nc"))]
        tas = xarray.concat([each.tas for each in days], "time")
        tas = tas.assign_coords(lon=(tas.lon + 180) % 360 - 180).sortby("lon")
        wanted = tas.sel(lat=slice(65, 35), lon=slice(-10, 40)).resample(time="MS").mean()
        ours = xarray.load_dataset(sys.argv[1] + "/monthly.nc")
        xarray.testing.assert_equal(ours.tas, wanted.astype("float32"))
        print(ours.tas.units, ours.tas.encoding["zlib"], int(numpy.isnan(ours.tas).sum()))
        print(ours.time_bnds.values[-1, 1], ours.time.encoding["calendar"])
        """;
    assertThat(Tools.python(script, folder)).isEqualTo("K True 1\n2001-04-01 00:00:00 360_day\n");
  }

  private List<Object> arguments(String name) throws IOException {
    return name.equals("MonthlyMean") ? List.of("monthly.nc", DailyFiles.write(folder)) : List.of();
  }

  private Tools.Result run(String name) throws IOException {
    Path source = source(name);
    ProcessBuilder command =
        Files.readString(source).contains("Job.join()")
            ? Cli.command("run", "-np", 4, source)
            : Jvm.command(List.of(), source, arguments(name));
    return Tools.run(command.directory(folder.toFile()));
  }
}
