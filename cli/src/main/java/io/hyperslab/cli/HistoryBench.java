package io.hyperslab.cli;

import io.hyperslab.bench.Workload;
import io.hyperslab.bench.history.HistoryWorkload;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the climate model's benchmark. */
@Command(name = "history", description = "Write a climate model's history file.")
final class HistoryBench extends WorkloadCommand {
  enum FileFormat {
    CDF5,
    NETCDF4
  }

  @Option(
      names = "--records",
      paramLabel = "N",
      converter = Positive.class,
      description = "Records to write; default 2.")
  int records = 2;

  @Option(names = "--format", paramLabel = "cdf5|netcdf4", description = "Default cdf5.")
  FileFormat format = FileFormat.CDF5;

  @Option(
      names = "--deflate",
      paramLabel = "LEVEL",
      converter = Positive.OrZero.class,
      description = "Compress netCDF-4, at a level from 1 to 9.")
  int deflateLevel;

  @Option(names = "--regions", description = "Pass lists of regions, not decompositions.")
  boolean regions;

  @Option(names = "-r", description = "Also read the file back and verify it.")
  boolean read;

  @Parameters(
      arity = "1..*",
      paramLabel = "[MAP TEMPLATE] FILE",
      hideParamSyntax = true,
      description =
          "E3SM's decomposition maps, a netCDF file with the variables to define, and the file to"
              + " write, which is replaced. With FILE alone, the case is made up.")
  List<String> files = new ArrayList<>();

  @Override
  Workload workload() {
    require(
        files.size() == 1 || files.size() == 3,
        "give FILE, or MAP TEMPLATE FILE, not " + files.size() + " files");
    require(deflateLevel <= 9, "the deflate level must be 0 to 9, not " + deflateLevel);
    boolean netCdf4 = format == FileFormat.NETCDF4;
    require(deflateLevel == 0 || netCdf4, "--deflate needs --format netcdf4");
    List<String> inputs = files.subList(0, files.size() - 1);
    return new HistoryWorkload(
        inputs, files.getLast(), records, netCdf4, deflateLevel, regions, read);
  }
}
