package io.hyperslab.tests.manual;

import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Filter;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.EachFormat;
import io.hyperslab.tools.Cdl;
import io.hyperslab.tools.CdlOptions;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's limits: each can be reached, and one step more is an error that states it. */
class LimitsTest {
  @TempDir Path folder;

  private interface Sized {
    void attempt(int size) throws IOException;
  }

  private static void assertLimit(int limit, Sized sized) throws IOException {
    sized.attempt(limit);
    assertThatThrownBy(() -> sized.attempt(limit + 1))
        .hasMessageMatching("(?s).*\\b" + limit + "\\b.*");
  }

  private void assertLimit(int limit, Format format, ObjIntConsumer<Schema.Builder> definition)
      throws IOException {
    assertLimit(
        limit,
        size -> {
          try (ArrayFile file = written(format, size, definition)) {
            assertThat(file.exactSchema().paths()).isNotEmpty();
          }
        });
    assertThat(folder).isEmptyDirectory();
  }

  /** Returns a reader of a new file, which has no name any more. */
  private ArrayFile written(Format format, int size, ObjIntConsumer<Schema.Builder> definition)
      throws IOException {
    var schema = Schema.builder();
    definition.accept(schema, size);
    Path path = folder.resolve("file");
    ArrayFile.create(path, format, schema.build()).close();
    byte[] bytes = Files.readAllBytes(path);
    Files.delete(path);
    return ArrayFile.open(bytes);
  }

  private static void addAxes(Schema.Builder schema, int count) {
    Dimension one = schema.dimension("one", 1);
    schema.variable("v", INT32, Collections.nCopies(count, one).toArray(Dimension[]::new));
  }

  @Test
  void ranks() throws IOException {
    assertLimit(4096, Ranks::threads);
    assertLimit(1024, Launcher::ranks);
  }

  @Test
  void nestingOfADatatype() throws IOException {
    assertLimit(
        128,
        depth -> {
          Datatype type = INT32;
          for (int level = 0; level < depth; level++) {
            type = Datatype.contiguous(1, type);
          }
        });
  }

  @Test
  void axes() throws IOException {
    assertLimit(1024, Cdf.V5, LimitsTest::addAxes);
    assertLimit(32, NetCdf4.FORMAT, LimitsTest::addAxes);
  }

  @EachFormat
  void namesInNetCdf(Format format) throws IOException {
    assertLimit(256, format, (schema, bytes) -> schema.variable("n".repeat(bytes), INT32));
  }

  @Test
  void namesAndTargetsInHdf5() throws IOException {
    assertLimit(4000, Hdf5.FORMAT, (schema, bytes) -> schema.variable("n".repeat(bytes), INT32));
    assertLimit(60_000, Hdf5.FORMAT, (schema, bytes) -> schema.softLink("s", "t".repeat(bytes)));
  }

  @Test
  void filters() throws IOException {
    var checksum = new Filter(Filter.FLETCHER32, "", 0, List.of());
    assertLimit(
        32,
        Hdf5.FORMAT,
        (schema, count) -> {
          Encoding encoding = Encoding.defaults().withFilters(Collections.nCopies(count, checksum));
          schema.variable("v", INT32, encoding, Shape.of(4));
        });
  }

  @Test
  void nestingOfTypes() throws IOException {
    assertLimit(
        32,
        Hdf5.FORMAT,
        (schema, depth) -> {
          ValueType type = new ValueType.FixedString(1);
          for (int level = 1; level < depth; level++) {
            type = ValueType.Compound.builder().add("inner", type).build();
          }
          schema.variable("v", type);
        });
  }

  @Test
  void attributesOfAnObject() throws IOException {
    assertLimit(
        65_000,
        Hdf5.FORMAT,
        (schema, count) -> {
          Group group = schema.group("g");
          for (int n = 0; n < count; n++) {
            schema.attribute(group, "a" + n, n);
          }
        });
  }

  @Test
  void aCompactDataset() throws IOException {
    assertLimit(
        65_531,
        Hdf5.FORMAT,
        (schema, bytes) -> {
          Variable variable = schema.variable("v", INT8, Dimension.anonymous(bytes));
          schema.storedForm(variable.path(), StoredForm.defaults().compact());
        });
  }

  @Test
  void softLinksInAPath() throws IOException {
    ObjIntConsumer<Schema.Builder> chain =
        (schema, links) -> {
          schema.variable("0", INT32);
          for (int link = 1; link <= links; link++) {
            schema.softLink("" + link, "/" + (link - 1));
          }
        };
    assertLimit(
        16,
        links -> {
          try (ArrayFile file = written(Hdf5.FORMAT, links, chain)) {
            assertThat(file.readInts("" + links)).hasSize(1);
          }
        });
  }

  @Test
  void nestingOfGroupsInADump() throws IOException {
    assertLimit(
        256,
        depth -> {
          try (ArrayFile file =
              written(Hdf5.FORMAT, depth, (schema, levels) -> schema.group("/g".repeat(levels)))) {
            Cdl.print(file, CdlOptions.defaults(), new StringWriter());
          }
        });
  }
}
