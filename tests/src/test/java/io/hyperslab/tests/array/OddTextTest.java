package io.hyperslab.tests.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Copier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Text with stray bytes or NULs is kept by every format. */
class OddTextTest {
  private static final String LATIN = "\udcb5m";

  @TempDir Path folder;

  @Test
  void itSurvivesACopyThroughEveryFormat() throws IOException {
    var schema = Schema.builder();
    Variable label = schema.variable("label", Primitive.CHAR, schema.dimension("n", 4));
    schema.attribute(label, "units", LATIN).attribute(label, "list", "a\0b");
    Path path = folder.resolve("first");
    try (ArrayFile file = ArrayFile.create(path, Cdf.V1, schema.build())) {
      file.writeStrings(label, file.shape(label).whole(), List.of(LATIN));
    }
    for (Format format : List.of(NetCdf4.FORMAT, Hdf5.FORMAT, Cdf.V5)) {
      Copier.to(format).copy(path, folder.resolve(format.id()));
      path = folder.resolve(format.id());
      try (ArrayFile file = ArrayFile.open(path)) {
        assertThat(file.readStrings(label)).containsExactly(LATIN);
        assertThat(file.attributes(label))
            .extracting(Attribute::text)
            .containsExactly(LATIN, "a\0b");
      }
    }
  }

  @Test
  void ranksGrowAVariableWhoseNameIsNotUtf8() throws IOException {
    var schema = Schema.builder();
    Variable v = schema.variable(LATIN, Primitive.INT32, schema.unlimited("n"));
    Ranks.threads(2)
        .run(world -> {
          try (var file =
              ArrayFile.create(world, folder.resolve("file"), Hdf5.FORMAT, schema.build())) {
            file.writeAll(v, Region.at(world.rank()).sized(1), new int[] {world.rank() + 1});
            assertThat(file.readInts(v)).containsExactly(1, 2);
          }
        });
  }

  @Test
  void aSurrogateThatStandsForNoByteIsRefused() {
    assertThatThrownBy(() -> Schema.builder().attribute(Group.ROOT, "half", "\ud83d"))
        .hasMessageContaining("lone surrogate");
  }
}
