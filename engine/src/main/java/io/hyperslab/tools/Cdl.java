package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * Prints a file of any format as CDL, the text that ncdump prints and ncgen reads. Printing is
 * independent, and its memory does not grow with the data.
 *
 * <p>What cannot be read becomes a comment, and the rest is printed; the call then throws a {@link
 * HyperslabException} that lists what is missing.
 */
public final class Cdl {
  private Cdl() {}

  /** Prints the definitions and all the data. */
  public static void print(ArrayFile file, Appendable target) throws IOException {
    print(file, target, true, _ -> true);
  }

  /**
   * Prints the definitions, and the data of some variables.
   *
   * @param variables paths, or plain names that match in every group
   * @throws IllegalArgumentException before anything is printed, if one matches no variable
   */
  public static void print(ArrayFile file, List<String> variables, Appendable target)
      throws IOException {
    var paths = new HashSet<String>();
    for (String wanted : variables) {
      var matches = new ArrayList<String>();
      if (file.find(wanted).orElse(null) instanceof Variable found) {
        matches.add(found.path());
      }
      for (Link link : file.links()) {
        if (link.kind() == Link.Kind.VARIABLE && link.name().equals(wanted)) {
          matches.add(link.path());
        }
      }
      paths.addAll(matches.isEmpty() ? List.of(file.variable(wanted).path()) : matches);
    }
    print(file, target, true, variable -> paths.contains(variable.path()));
  }

  private static void print(
      ArrayFile file, Appendable target, boolean withData, Predicate<Variable> chosen)
      throws IOException {
    String name = String.valueOf(file.path().getFileName());
    int dot = name.lastIndexOf('.');
    var out = new CdlOutput(target);
    Problems problems =
        new CdlPrinter(file, out, withData, chosen).print(dot > 0 ? name.substring(0, dot) : name);
    out.flush();
    if (!problems.isEmpty()) {
      throw new HyperslabException(file.path() + ": cannot read " + problems);
    }
  }

  /** Prints the definitions and attributes, and no data. */
  public static void printHeader(ArrayFile file, Appendable target) throws IOException {
    print(file, target, false, _ -> false);
  }
}
