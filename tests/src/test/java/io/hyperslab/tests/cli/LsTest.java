package io.hyperslab.tests.cli;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Listing;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tree that ls prints. */
class LsTest {
  @TempDir Path folder;

  private static String list(Path path) throws IOException {
    var text = new StringBuilder();
    try (ArrayFile file = ArrayFile.open(path)) {
      Listing.print(file, text);
    }
    return text.toString();
  }

  @Test
  void theCommandShowsTypesShapesChunksFiltersAndSizes() throws IOException {
    Path path = folder.resolve("a.nc");
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", 1000);
    Encoding checked = Encoding.defaults().withChunk(Shape.of(1, 10)).withFletcher32();
    Variable rain = schema.variable("rain", FLOAT32, checked, time, x);
    Variable axis = schema.variable("x", FLOAT64, x);
    schema.group("sea/deep");
    Variable level = schema.variable("sea/level", INT16);
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      file.write(rain, new float[2000]);
      file.write(axis, new double[1000]);
      file.writeLong(level, 3);
    }
    assertThat(Cli.run("ls", path).ok())
        .isEqualTo(
            """
            a.nc: netCDF-4
            ├── rain  float   (time=2+, x=1000)  8.6 KiB  chunks 1x10, fletcher32, 110.0% of 7.8 KiB
            ├── x     double  (x=1000)           7.8 KiB
            └── sea/
                ├── level  short  ()  2 B
                └── deep/
            """);
  }

  @Test
  void hostileNamesStayText() throws IOException {
    Path path = folder.resolve("a\033[2J.h5");
    var schema = Schema.builder();
    schema.group("g\033]0;title\007");
    schema.variable("one\n└── two\r\u009b\u202e", INT16);
    ArrayFile.create(path, Hdf5.FORMAT, schema.build()).close();
    assertThat(list(path))
        .hasLineCount(3)
        .contains("a\\x1b[2J.h5", "one\\n└── two\\r\\u009b\\u202e", "g\\x1b]0;title\\x07/");
  }

  @Test
  @Tag("reference")
  void linksAndCyclesAreShownAndNotFollowed() throws IOException {
    Path path = folder.resolve("links.h5");
    Tools.python(
        """
        import h5py, sys
        with h5py.File(sys.argv[1], "w") as f:
            g = f.create_group("g")
            g["away"] = h5py.ExternalLink("other.h5", "/x")
            g["lost"] = h5py.SoftLink("/none")
            g["self"] = g
            g["top"] = f["/"]
        """,
        path);
    assertThat(list(path))
        .hasLineCount(6)
        .contains("away  -> other.h5", "lost  -> /none", "self/ is /g\n", "top/ is /\n");
  }

  @Test
  @Tag("reference")
  void everyFileOfTheCorpusIsListed() throws IOException {
    for (String part : new String[] {"cdf", "h5", "field"}) {
      for (Path path : Shared.files("corpus/" + part)) {
        try (ArrayFile file = ArrayFile.open(path)) {
          assertThat(list(path)).as("%s", path).hasLineCount(1 + file.links().size());
        }
      }
    }
  }
}
