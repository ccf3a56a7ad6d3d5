package io.hyperslab.cli;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tools.Cdl;
import io.hyperslab.tools.CdlOptions;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a file as CDL. */
@Command(name = "dump", description = "Print a netCDF or HDF5 file as CDL, as ncdump does.")
final class DumpCommand implements Callable<Integer> {
  private static final String UNESCAPED_COMMA = "(?<!\\\\),";

  @Option(names = "-h", description = "Print the definitions and no data.")
  boolean headerOnly;

  @Option(names = "-c", description = "Print the data of coordinate variables only.")
  boolean coordinatesOnly;

  @Option(names = "-k", description = "Print only the kind of file, such as netCDF-4.")
  boolean kindOnly;

  @Option(names = "-s", description = "Add attributes that state chunks, filters and the format.")
  boolean special;

  @Option(names = "-t", description = "Print times as dates.")
  boolean dates;

  @Option(
      names = "-g",
      paramLabel = "GROUP",
      split = UNESCAPED_COMMA,
      splitSynopsisLabel = ",",
      description = "Print the data of these groups only; / is the root.")
  List<String> groups = new ArrayList<>();

  @Option(
      names = "-v",
      paramLabel = "VARIABLE",
      split = UNESCAPED_COMMA,
      splitSynopsisLabel = ",",
      description = "Print the data of these variables only; \\, is a comma within a name.")
  List<String> variables = new ArrayList<>();

  @Mixin Inputs inputs = new Inputs();

  @Parameters(paramLabel = "FILE", description = "The path or address of the file.")
  String name = "";

  @Override
  public Integer call() throws IOException {
    try (ArrayFile file = inputs.open(name);
        Writer out = Main.standardOutput()) {
      if (kindOnly) {
        out.write(Cdl.kind(file) + "\n");
      } else {
        Cdl.print(file, options(), out);
      }
    }
    return 0;
  }

  private CdlOptions options() {
    CdlOptions options = CdlOptions.defaults();
    options = headerOnly ? options.withoutData() : options;
    options = coordinatesOnly ? options.withCoordinatesOnly() : options;
    options = special ? options.withSpecialAttributes() : options;
    options = dates ? options.withDates() : options;
    options = groups.isEmpty() ? options : options.withGroups(unescaped(groups));
    return variables.isEmpty() ? options : options.withVariables(unescaped(variables));
  }

  private static String[] unescaped(List<String> names) {
    return names.stream().map(name -> name.replace("\\,", ",")).toArray(String[]::new);
  }
}
