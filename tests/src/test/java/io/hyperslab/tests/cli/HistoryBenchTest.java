package io.hyperslab.tests.cli;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The history benchmark on a small map of its own, and on wrong input. */
class HistoryBenchTest {
  @TempDir Path folder;

  private Tools.Result run(String words) throws IOException {
    ProcessBuilder command = Cli.command("bench", "history", List.of(words.split(" ")));
    return Tools.run(command.directory(folder.toFile()));
  }

  private static int[] ints(String text) {
    return Arrays.stream(text.split(" ")).mapToInt(Integer::parseInt).toArray();
  }

  private void writeMap(String dims, String runs, String offsets, String lengths)
      throws IOException {
    var lists = Map.of("D1.nreqs", runs, "D1.offsets", offsets, "D1.lengths", lengths);
    var schema = Schema.builder();
    schema.attribute(Group.ROOT, "D1.ndims", 2).attribute(Group.ROOT, "D1.dims", ints(dims));
    lists.forEach((name, text) ->
        schema.variable(name, INT32, schema.dimension(name + "_count", ints(text).length)));
    FileOptions replacing = FileOptions.defaults().replacing();
    try (var file = ArrayFile.create(folder.resolve("map.nc"), Cdf.V5, schema.build(), replacing)) {
      for (var list : lists.entrySet()) {
        file.write(file.variable(list.getKey()), Slab.of(ints(list.getValue())));
      }
    }
  }

  /** Three tasks, of which one has nothing, with runs out of order and across rows. */
  @BeforeEach
  void writeInputs() throws IOException {
    writeMap("3 4", "2 0 2", "9 2 0 7", "3 5 2 2");
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension y = schema.dimension("y", 3);
    Dimension x = schema.dimension("x", 4);
    schema.variable("other_shape", FLOAT32, time, x);
    schema.variable("fixed", FLOAT64, y, x);
    schema.variable("other_type", INT16, y, x);
    schema.attribute(schema.variable("moving", INT32, time, y, x), "units", "m");
    ArrayFile.create(folder.resolve("template.nc"), Cdf.V2, schema.build()).close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-np 2",
        "-np 4 --ranks threads --regions",
        "-np 3 --ranks threads --format netcdf4 --deflate 1 --sync"
      })
  void anyMapAndTemplateGiveTheDefinedValues(String options) throws IOException {
    assertThat(run(options + " -r -i 2 --records 3 --report lines map.nc template.nc out.nc").ok())
        .matches("history.write [0-9.]+ MiB/s\nhistory.read [0-9.]+ MiB/s\n");
    try (var file = ArrayFile.open(folder.resolve("out.nc"))) {
      Variable moving = file.variable("moving");
      assertThat(file.variables()).hasSize(4);
      assertThat(file.readInts(file.variable("fixed"))).isEqualTo(IntStream.range(7, 19).toArray());
      assertThat(file.readInts(moving))
          .isEqualTo(IntStream.range(0, 36).map(i -> 21 + 3 * (i / 12) + i % 12).toArray());
      assertThat(file.attribute(moving, "units").orElseThrow().text()).isEqualTo("m");
      assertThat(moving.encoding().deflateLevel().isPresent())
          .isEqualTo(options.contains("deflate"));
    }
  }

  @Test
  void theMadeUpCaseHasTheRealOnesSize() throws IOException {
    assertThat(run("-r --ranks threads out.nc").ok())
        .containsPattern("variables +414\n")
        .containsPattern("bytes of values +33670080\n");
  }

  @ParameterizedTest
  @CsvSource({
    "map.nc out.nc, 2, MAP TEMPLATE FILE",
    "--deflate 1 out.nc, 2, --format netcdf4",
    "--format netcdf4 --deflate 10 out.nc, 2, 0 to 9",
    "--records 0 out.nc, 2, --records",
    "none.nc template.nc out.nc, 1, none.nc",
    "template.nc map.nc out.nc, 1, template.nc holds no maps",
    "map.nc map.nc out.nc, 1, has the shape of a map",
    "map.nc template.nc ./template.nc, 1, is an input",
  })
  void aMistakeIsOneMessage(String words, int status, String message) throws IOException {
    byte[] template = Files.readAllBytes(folder.resolve("template.nc"));
    Tools.Result result = run("--ranks threads " + words);
    assertThat(result.err().lines()).singleElement().asString().contains(message);
    assertThat(result.status()).isEqualTo(status);
    assertThat(folder.resolve("template.nc")).hasBinaryContent(template);
    assertThat(folder.resolve("out.nc")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "12, 1, 0, 12, ndims is [2]",
    "3 4, 1 1, 0, 12, its tasks have 2 runs",
    "3 4, 2 -1, 0, 12, a task has -1 runs",
    "3 4, 1, 8, 5, outside the shape",
    "3 4, 1, -1, 5, outside the shape",
  })
  void aMalformedMapIsNamed(String dims, String runs, String offsets, String lengths, String why)
      throws IOException {
    writeMap(dims, runs, offsets, lengths);
    Tools.Result result = run("--ranks threads map.nc template.nc out.nc");
    assertThat(result.err().lines()).singleElement().asString().contains("map.nc: map D1", why);
    assertThat(result.status()).isEqualTo(1);
  }
}
