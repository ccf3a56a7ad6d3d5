package io.hyperslab.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Primitive;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Cdl;
import io.hyperslab.tools.CdlOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each option of dump, judged by ncdump and ncgen. Every exception here is in the manual. */
@Tag("reference")
class DumpReferenceTest {
  private static final CdlOptions ALL = CdlOptions.defaults();
  private static final int CRASHED = 139;

  /** ncdump shows each link as one more variable, and gives their dimensions one name. */
  private static final String WITH_LINKS = "kerchunk_air_linked.nc";

  /** ncdump stops at a value that its enumeration has no name for. */
  private static final String UNNAMED_CONSTANT = "netcdfc_ref_tst_irish_rover.nc";

  /** Lines in which the two differ on purpose. */
  private static final Map<String, String> EXCUSED =
      Map.of(
          // Never written and not filled, so ncdump prints whatever its memory held.
          "netcdf-c_f03tst_open_mem.nc", " var2 = [^;]*;",
          // A fill value that is no date.
          "netcdf-c_ref_null_byte_padding_test.nc", "(?<=_FillValue = 1\\.e\\+20 ;)[^\n]*",
          // Bytes that are not UTF-8.
          "netcdfc_ref_nc_test_netcdf4_4_0.nc", "(?<=d:c = |:Gc = )[^\n]*",
          // The hour, since ncdump drops the time zone of the units.
          "netcdfc_ref_nccopy3_subset.nc", "(?<=-\\d\\d )\\d\\d(?=:09\")");

  @TempDir Path folder;

  static List<Path> netCdf() throws IOException {
    List<Path> files = corpus(true);
    assertThat(files).hasSizeGreaterThan(60);
    return files;
  }

  static List<Path> plainHdf5() throws IOException {
    return corpus(false);
  }

  private static List<Path> corpus(boolean netCdf) throws IOException {
    var files = new ArrayList<Path>();
    for (String part : List.of("cdf", "h5", "field")) {
      for (Path path : Shared.files("corpus/" + part)) {
        try (ArrayFile file = ArrayFile.open(path)) {
          boolean isNetCdf = !file.format().id().equals("hdf5") || path.toString().endsWith(".nc");
          if (netCdf == (isNetCdf && !path.endsWith(WITH_LINKS))) {
            files.add(path);
          }
        }
      }
    }
    return files;
  }

  @ParameterizedTest
  @MethodSource("netCdf")
  void eachOptionEqualsNcdump(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      String plain = dump(file, ALL);
      if (path.endsWith(UNNAMED_CONSTANT)) {
        assertThat(plain).contains("Sligo\\ rags, 0, 0, 0 ;");
      } else {
        requireSame(path, plain);
      }
      requireSame(path, dump(file, ALL.withCoordinatesOnly()), "-c");
      requireSame(path, Cdl.kind(file) + "\n", "-k");
      String special = dump(file, ALL.withSpecialAttributes().withoutData());
      if (file.format().equals(Cdf.V5) && !file.variables().isEmpty()) {
        // ncdump 4.9.0 fails here.
        assertThat(special).endsWith("\t\t:_Format = \"cdf5\" ;\n}\n").doesNotContain("_Storage");
      } else {
        requireSame(path, special, "-hs");
      }
      if (plain.contains(" since ")) {
        requireSame(path, dump(file, ALL.withDates()), "-t");
      } else {
        assertThat(dump(file, ALL.withDates())).isEqualTo(plain);
      }
      for (Link link : file.links()) {
        if (link.kind() == Link.Kind.GROUP) {
          requireSame(path, dump(file, ALL.withGroups(link.name())), "-g", link.name());
          var both = List.of("/", link.path());
          requireSame(
              path,
              dump(file, ALL.withGroups(both.toArray(String[]::new))),
              "-g",
              String.join(",", both));
        }
      }
      // Text that equals ncdump's needs no trial.
      if (EXCUSED.containsKey(path.getFileName().toString()) || plain.contains("\\n")) {
        requireAccepted(path, plain, List.of());
      }
    }
  }

  @ParameterizedTest
  @MethodSource("plainHdf5")
  void ncgenAcceptsOurTextWhereverItAcceptsNcdumps(Path path) throws IOException {
    var text = new StringBuilder();
    try (ArrayFile file = ArrayFile.open(path)) {
      long elements = 0;
      for (Variable variable : file.variables()) {
        elements += file.shape(variable).elementCount();
      }
      // ncgen takes many seconds for a large text.
      boolean isSmall = elements < 20_000;
      CdlOptions options = ALL.withSpecialAttributes();
      try {
        Cdl.print(file, isSmall ? options : options.withoutData(), text);
      } catch (HyperslabException _) {
        assertThat(text).contains("// cannot read ").endsWith("}\n");
      }
      requireAccepted(path, text.toString(), List.of(isSmall ? "-s" : "-hs"));
    }
  }

  private void requireAccepted(Path path, String ours, List<String> options) throws IOException {
    Tools.Result result = ncgen(ours);
    if (result.status() == CRASHED) {
      assertThat(ours).as("an array of strings in a compound").containsPattern("  string \\w+\\(");
    } else if (result.status() != 0) {
      Tools.Result theirs = Tools.run("ncdump", options, path);
      assertThat(theirs.status() == 0 && ncgen(theirs.out()).status() == 0)
          .as("only ncdump's text is accepted: %s", result.err())
          .isFalse();
    }
  }

  private Tools.Result ncgen(String cdl) throws IOException {
    Path text = Files.writeString(folder.resolve("dump.cdl"), cdl);
    return Tools.run("ncgen", "-k", "nc4", "-o", folder.resolve("generated.nc"), text);
  }

  @Test
  void randomCFormatsEqualNcdump() throws IOException {
    var random = new Random(18);
    var schema = Schema.builder();
    Dimension x = schema.dimension("x", 24);
    var variables = new ArrayList<Variable>();
    for (int i = 0; i < 400; i++) {
      Primitive type = List.of(Primitive.FLOAT32, Primitive.FLOAT64, Primitive.INT32).get(i % 3);
      var format = new StringBuilder("%");
      "-+ #0".chars().filter(_ -> random.nextInt(4) == 0).forEach(format::appendCodePoint);
      format.append(random.nextBoolean() ? "" : random.nextInt(1, 14));
      format.append(random.nextInt(4) == 0 ? "" : "." + random.nextInt(12));
      format.append((type == Primitive.INT32 ? "diouxX" : "eEfFgG").charAt(random.nextInt(6)));
      variables.add(schema.variable("v" + i, type, x));
      schema.attribute(variables.getLast(), "C_format", format.toString());
    }
    Path path = folder.resolve("formats.nc");
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, schema.build())) {
      for (int i = 0; i < variables.size(); i++) {
        double[] values = random.doubles(24).toArray();
        for (int at = 0; at < values.length; at++) {
          values[at] = (values[at] - 0.5) * Math.pow(10, random.nextInt(i % 3 == 2 ? 0 : -9, 10));
        }
        double special = i % 3 == 2 ? Integer.MIN_VALUE : Double.NaN;
        System.arraycopy(new double[] {0, -0.0, 0.5, 2.5, 1e5, 0.125, special}, 0, values, 0, 7);
        file.write(variables.get(i), values);
      }
    }
    try (ArrayFile file = ArrayFile.open(path)) {
      requireSame(path, dump(file, ALL));
    }
  }

  @Test
  void datesCharacterMembersAndWrappedLinesEqualNcdump() throws IOException {
    ncgen(
            """
            netcdf times {
            types: compound named { int id; char name(5); char sign; char rows(2, 3); };
            dimensions: t = 4; two = 2;
            variables:
              int months(t); months:units = "months since 1960-01-01";
              float years(t); years:units = "years since 1960-01-01"; years:calendar = "noleap";
              double seconds(t); seconds:units = "seconds since 1970-01-01T00:00:00";
                seconds:range = 0., 86400.;
                seconds:marks = 1., 60., 3600., 3661., 86400., 86401., 172801., 259201.;
              double days(t); days:units = "days since 1582-10-01"; days:bounds = "edges";
              double edges(t, two);
              string words(t);
              named people(two);
            data:
              months = 0, 1, 13, -1; years = 0, 0.5, 2, _; seconds = 5.5, 59, 60, NaN;
              days = 3, 5, 4.25, -1; edges = 0, 1, 1, 2, 2, 3, 3, 5;
              people = {1, {"Hello"}, "x", {"abc", "de"}}, {2, {"ab"}, "y", {"f", "ghi"}};
              words = "éééééééééééééééé", "éééééééééééééééé", "éééééééééééééééé", "x";
            }
            """)
        .ok();
    Path path = folder.resolve("generated.nc");
    try (ArrayFile file = ArrayFile.open(path)) {
      String text = dump(file, ALL.withDates());
      assertThat(text).contains("\"1582-10-04\", \"1582-10-16\", \"1582-10-15 06\"");
      requireSame(path, text, "-t");
    }
  }

  private static void requireSame(Path path, String ours, String... options) throws IOException {
    String theirs = Tools.run("ncdump", List.of(options), path).ok();
    assertThat(excused(path, ours)).as("%s", List.of(options)).isEqualTo(excused(path, theirs));
  }

  private static String excused(Path path, String text) {
    String lines = EXCUSED.get(path.getFileName().toString());
    return (lines == null ? text : text.replaceAll(lines, ""))
        .replace("\\n\",\n    \"", "\\n")
        .replaceFirst("(?<=:_IsNetcdf4 = )[01]", "");
  }

  private static String dump(ArrayFile file, CdlOptions options) throws IOException {
    var text = new StringBuilder();
    Cdl.print(file, options, text);
    return text.toString();
  }
}
