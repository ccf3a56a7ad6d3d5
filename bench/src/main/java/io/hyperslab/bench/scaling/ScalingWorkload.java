package io.hyperslab.bench.scaling;

import io.hyperslab.bench.Bench;
import io.hyperslab.bench.Report;
import io.hyperslab.bench.Settings;
import io.hyperslab.bench.Workload;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.h5.NetCdf4;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Times jobs beside jobs a tenth of their size, so that the ratio shows how cost grows.
 *
 * @param file the file to write, which is deleted first
 * @param cases the jobs to run
 * @param shrink what to divide every size by
 */
public record ScalingWorkload(String file, List<Case> cases, int shrink) implements Workload {
  private static final int VARIABLES = 20_000;
  private static final int RECORDS = 100_000;
  private static final int REGIONS = 200_000;
  private static final int DIMENSIONS = 8_000;
  private static final int DEFINITIONS = 3_000;
  private static final int CHANGES = 10_000;
  private static final int LARGE_MIB = 6 << 10;

  /** A kind of job. */
  public enum Case {
    /** 20,000 small variables, each with an attribute. */
    VARIABLES,
    /** 100,000 records, each appended and committed by itself. */
    RECORDS,
    /** 200,000 tiny regions a rank, in no order, in one call. */
    REGIONS,
    /** One variable of 6 GiB, which has no smaller twin. */
    LARGE,
    /** As {@link #VARIABLES}, in netCDF-4 like all that follow. */
    NETCDF4,
    /** 8,000 dimensions, each with a variable. */
    DIMENSIONS,
    /** 3,000 variables, each defined and committed by itself. */
    DEFINITIONS,
    /** 10,000 commits that each change one of 31 attributes. */
    CHANGES
  }

  /** Runs one rank. */
  public static void main(String[] args) throws IOException {
    Bench.rank(
        args,
        in -> new ScalingWorkload(in.text(), in.list(() -> Case.valueOf(in.text())), in.number()));
  }

  @Override
  public void run(Communicator world, Settings settings, Report report) throws IOException {
    var site = new ScalingRun(world, Path.of(file), settings);
    report.fact("writes", settings.destination());
    for (Case each : cases) {
      switch (each) {
        case VARIABLES ->
            compare(
                "variables",
                VARIABLES,
                (run, count) -> new ManyVariables(run, count, Cdf.V5),
                site,
                report);
        case RECORDS -> compare("records", RECORDS, ManyRecords::new, site, report);
        case REGIONS -> compare("regions", REGIONS, ManyRegions::new, site, report);
        case NETCDF4 ->
            compare(
                "netcdf4",
                VARIABLES,
                (run, count) -> new ManyVariables(run, count, NetCdf4.FORMAT),
                site,
                report);
        case DIMENSIONS ->
            compare(
                "dimensions", DIMENSIONS, (_, count) -> new ManyDimensions(count), site, report);
        case DEFINITIONS ->
            compare(
                "definitions", DEFINITIONS, (_, count) -> new ManyDefinitions(count), site, report);
        case CHANGES ->
            compare("changes", CHANGES, (_, count) -> new ManyChanges(count), site, report);
        case LARGE -> {
          var large = new LargeVariable(site, Math.max(1, LARGE_MIB / shrink));
          for (int i = 0; i < settings.repetitions(); i++) {
            large.measure(report);
          }
        }
      }
    }
  }

  private void compare(
      String name,
      int fullCount,
      BiFunction<ScalingRun, Integer, Trial> trials,
      ScalingRun site,
      Report report)
      throws IOException {
    int tenth = Math.max(1, fullCount / shrink / 10);
    Trial small = trials.apply(site, tenth);
    Trial full = trials.apply(site, 10 * tenth);
    for (int i = 0; i < site.settings().repetitions(); i++) {
      // The full job goes first, so that a cold JVM counts against the ratio and never for it.
      ScalingRun.Seconds fullTime = site.time(full);
      ScalingRun.Seconds smallTime = site.time(small);
      add(name + ".write", fullTime.writing(), smallTime.writing(), report);
      add(name + ".read", fullTime.reading(), smallTime.reading(), report);
    }
    report.fact(name, 10 * tenth + ", and " + tenth);
  }

  private static void add(String name, double fullSeconds, double tenthSeconds, Report report) {
    report.add(name, 1e3 * fullSeconds, "ms");
    report.add(name + ".tenth", 1e3 * tenthSeconds, "ms");
    report.add(name + ".growth", fullSeconds / tenthSeconds, "x");
  }
}
