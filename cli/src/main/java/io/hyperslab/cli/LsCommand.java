package io.hyperslab.cli;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tools.Listing;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Prints a file's tree. */
@Command(
    name = "ls",
    description = "List a file's variables with their types, shapes, chunks, filters and sizes.")
final class LsCommand implements Callable<Integer> {
  @Mixin Inputs inputs = new Inputs();

  @Parameters(paramLabel = "FILE", description = "The path or address of the file.")
  String name = "";

  @Override
  public Integer call() throws IOException {
    try (ArrayFile file = inputs.open(name);
        Writer out = Main.standardOutput()) {
      Listing.print(file, out);
    }
    return 0;
  }
}
