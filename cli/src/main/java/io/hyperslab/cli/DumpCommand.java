package io.hyperslab.cli;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tools.Cdl;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a file as CDL. */
@Command(name = "dump", description = "Print a netCDF or HDF5 file as CDL, as ncdump does.")
final class DumpCommand implements Callable<Integer> {
  @Option(names = "-h", description = "Print the definitions and no data.")
  boolean headerOnly;

  @Option(
      names = "-v",
      paramLabel = "VARIABLE",
      split = "(?<!\\\\),",
      splitSynopsisLabel = ",",
      description = "Print the data of these variables only; \\, is a comma within a name.")
  List<String> variables = new ArrayList<>();

  @Parameters(paramLabel = "FILE", description = "The file to print.")
  Path path = Path.of("");

  @Override
  public Integer call() throws IOException {
    try (ArrayFile file = ArrayFile.open(path);
        Writer out = Main.standardOutput()) {
      if (headerOnly) {
        Cdl.printHeader(file, out);
      } else if (variables.isEmpty()) {
        Cdl.print(file, out);
      } else {
        Cdl.print(file, variables.stream().map(name -> name.replace("\\,", ",")).toList(), out);
      }
    }
    return 0;
  }
}
