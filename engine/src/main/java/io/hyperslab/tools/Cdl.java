package io.hyperslab.tools;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import java.io.IOException;
import java.util.List;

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
    print(file, CdlOptions.defaults(), target);
  }

  /**
   * Prints the definitions, and the data of some variables.
   *
   * @param variables paths, or plain names that match in every group
   * @throws IllegalArgumentException before anything is printed, if one matches no variable
   */
  public static void print(ArrayFile file, List<String> variables, Appendable target)
      throws IOException {
    print(file, CdlOptions.defaults().withVariables(variables.toArray(String[]::new)), target);
  }

  /**
   * Prints what the options choose.
   *
   * @throws IllegalArgumentException before anything is printed, if a name in them matches nothing
   */
  public static void print(ArrayFile file, CdlOptions options, Appendable target)
      throws IOException {
    String name = String.valueOf(file.path().getFileName());
    int dot = name.lastIndexOf('.');
    var out = new CdlOutput(target);
    Problems problems =
        new CdlPrinter(file, out, options).print(dot > 0 ? name.substring(0, dot) : name);
    out.flush();
    if (!problems.isEmpty()) {
      throw new HyperslabException(file.path() + ": cannot read " + problems);
    }
  }

  /** Prints the definitions and attributes, and no data. */
  public static void printHeader(ArrayFile file, Appendable target) throws IOException {
    print(file, CdlOptions.defaults().withoutData(), target);
  }

  /** Returns the file's kind as {@code ncdump -k} words it, which takes all HDF5 for netCDF-4. */
  public static String kind(ArrayFile file) throws IOException {
    return switch (file.format().id()) {
      case "cdf1" -> "classic";
      case "cdf2" -> "64-bit offset";
      case "netcdf4", "hdf5" -> file.isClassicModel() ? "netCDF-4 classic model" : "netCDF-4";
      default -> file.format().id();
    };
  }
}
