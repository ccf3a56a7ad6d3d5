package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.scaling.ScalingWorkload;
import io.hyperslab.bench.scaling.ScalingWorkload.Case;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the scaling benchmark. */
@Command(name = "scaling", description = "Time jobs beside jobs a tenth of their size.")
final class ScalingBench extends WorkloadCommand {
  @Option(
      names = "--case",
      paramLabel = "CASE",
      split = ",",
      description =
          "In CDF-5: variables, records, regions (the default three) and large, of 6 GiB."
              + " In netCDF-4: netcdf4, dimensions, definitions and changes.")
  List<Case> cases = new ArrayList<>();

  @Option(
      names = "--shrink",
      paramLabel = "N",
      converter = Positive.class,
      description = "Divide every size by N; default 1.")
  int shrink = 1;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file to write, which is replaced; default scaling.nc.")
  String file = "scaling.nc";

  @Override
  Workload workload() {
    List<Case> usual = List.of(Case.VARIABLES, Case.RECORDS, Case.REGIONS);
    return new ScalingWorkload(file, cases.isEmpty() ? usual : cases, shrink);
  }
}
