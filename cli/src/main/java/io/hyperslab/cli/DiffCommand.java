package io.hyperslab.cli;

import static io.hyperslab.internal.text.Terminal.field;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.tools.Comparison;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** Prints the differences between two files. */
@Command(
    name = "diff",
    description = "Compare the definitions, attributes and values of two files of any formats.",
    footer = "Exit status: 0 if they are equal, 1 if they differ, 2 on trouble.")
final class DiffCommand implements Callable<Integer> {
  private static final int DIFFERENT = 1;
  private static final int TROUBLE = 2;

  @Option(
      names = "--tolerance",
      paramLabel = "X",
      converter = Tolerance.class,
      description = "Take numbers as equal that are at most X apart.")
  Comparison comparison = Comparison.exact();

  @Mixin Inputs inputs = new Inputs();

  @Parameters(index = "0", paramLabel = "A", description = "The path or address of a file.")
  String firstName = "";

  @Parameters(index = "1", paramLabel = "B", description = "That of the other.")
  String secondName = "";

  @Override
  public Integer call() {
    try (ArrayFile first = inputs.open(firstName);
        ArrayFile second = inputs.open(secondName);
        Writer out = Main.standardOutput()) {
      Comparison.Listener lines =
          (place, difference) -> {
            out.write(field(place) + ": " + field(difference) + "\n");
            out.flush();
          };
      return comparison.compare(first, second, lines) ? 0 : DIFFERENT;
    } catch (IOException | RuntimeException | Error failure) {
      // Whatever went wrong, the usual status of a failure would say that the files differ.
      Main.fail(failure);
      return TROUBLE;
    }
  }

  /** Accepts a finite number of 0 or more. */
  static final class Tolerance implements ITypeConverter<Comparison> {
    @Override
    public Comparison convert(String text) {
      try {
        return Comparison.within(Double.parseDouble(text));
      } catch (IllegalArgumentException _) {
        throw new TypeConversionException("'" + text + "' is not a number of 0 or more");
      }
    }
  }
}
