package io.hyperslab.tests.cli;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Cdl;
import io.hyperslab.tools.CdlOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options of dump, and where it differs from ncdump on purpose. */
class DumpTest {
  private static final CdlOptions ALL = CdlOptions.defaults();

  private Path path;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    path = folder.resolve("a.nc");
    var schema = Schema.builder();
    Dimension t = schema.dimension("time", 2);
    Variable time = schema.variable("time", FLOAT64, t);
    schema.attribute(time, "units", "hours since 2001-02-30 0:00 -6:00");
    schema.attribute(time, "calendar", "360_day").attribute(time, "bounds", "edges");
    Variable edges = schema.variable("edges", INT32, t);
    schema.attribute(edges, "scale_factor", 6.0).attribute(edges, "add_offset", 12.0);
    Encoding packed = Encoding.defaults().withChunk(Shape.of(1)).withShuffle().withDeflate(3);
    Variable rain = schema.variable("rain", FLOAT32, packed, t);
    schema.attribute(rain, "C_format", "%.2f").attribute(rain, "bounds", "other");
    schema.fillValue(rain, 0.001);
    schema.group("sea");
    Variable salt = schema.variable("sea/salt", INT64, t);
    schema.attribute(salt, "C_format", "%d");
    Variable sly = schema.variable("sea/sly", INT32, t);
    schema.attribute(sly, "C_format", "%d ; }\n%n");
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      file.write(time, new double[] {0, 1e30});
      file.write(edges, new int[] {1, 5});
      file.write(rain, new float[] {0.001f, 0.002f});
      file.write(salt, new long[] {1L << 40, 2});
      file.write(sly, new int[] {3, 4});
      assertThatIllegalStateException()
          .isThrownBy(() -> Cdl.print(file, ALL.withSpecialAttributes(), new StringBuilder()))
          .withMessageContaining("read-only");
    }
  }

  private String dump(CdlOptions options) throws IOException {
    var text = new StringBuilder();
    try (ArrayFile file = ArrayFile.open(path)) {
      Cdl.print(file, options, text);
    }
    return text.toString();
  }

  @Test
  void theCommandPassesOnEachOption() throws IOException {
    assertThat(Cli.run("dump", "-k", path).ok()).isEqualTo("netCDF-4\n");
    assertThat(Cli.run("dump", "-cst", "-g", "/", path).ok())
        .contains("rain:_ChunkSizes = 1 ;", "rain:_Shuffle = \"true\"", "rain:_DeflateLevel = 3 ;")
        .contains(":_Format = \"netCDF-4\" ;", "\n time = \"2001-02-30 06\", 1e+30 ;\n")
        .containsOnlyOnce("data:")
        .doesNotContain(" rain = ");
  }

  @Test
  void everyTimeHasItsBoundsInDatesOfTheirUnpackedValues() throws IOException {
    assertThat(dump(ALL.withDates())).contains(" edges = \"2001-03-01\", \"2001-03-02\" ;");
  }

  @Test
  void aCFormatLosesNoBitsHidesNoValueAndAddsNoText() throws IOException {
    assertThat(dump(ALL))
        .contains(" rain = _, 0.00 ;", " salt = 1099511627776, 2 ;", " sly = 3, 4 ;");
  }

  @Test
  void anAttributeThatNcgenRefusesIsAComment() throws IOException {
    path = path.resolveSibling("a.h5");
    var schema = Schema.builder();
    schema.attribute(schema.variable("v", INT32), "CLASS", 1);
    ArrayFile.create(path, Hdf5.FORMAT, schema.build()).close();
    assertThat(dump(ALL)).contains("\t\t// v:CLASS = 1 ;\n");
  }

  @Test
  void groupsAndVariablesNarrowEachOther() throws IOException {
    assertThat(dump(ALL.withGroups("sea").withVariables("rain", "sea/sly")))
        .contains(" sly = ", "float rain(time)")
        .doesNotContain(" rain = ", " salt = ");
    assertThat(dump(ALL.withVariables())).doesNotContain(" rain = ", " sly = ");
  }

  @Test
  void aClosedPipeIsQuietAndAFullDiskIsNot() throws IOException {
    List<String> dump = Cli.command("dump", path).command();
    Tools.Result closed = Tools.run("bash", "-c", "exec > >(:); wait $!; \"$@\"", "-", dump);
    assertThat(closed).isEqualTo(new Tools.Result(1, "", ""));
    Tools.Result full = Tools.run("bash", "-c", "\"$@\" >/dev/full", "-", dump);
    assertThat(full.status()).isEqualTo(1);
    assertThat(full.err()).contains("No space left");
  }

  @Test
  void aWrongNameGetsTheNearest() throws IOException {
    assertThat(Cli.run("dupm", path).err()).contains("did you mean 'dump'?");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dump(ALL.withGroups("see")))
        .withMessageContainingAll("'see'", "sea");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> dump(ALL.withVariables("slat")))
        .withMessageContainingAll("'slat'", "salt");
  }
}
