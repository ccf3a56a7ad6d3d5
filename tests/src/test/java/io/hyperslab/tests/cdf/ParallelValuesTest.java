package io.hyperslab.tests.cdf;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.aeron.Launcher;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Batch;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Communicator;
import io.hyperslab.comm.Job;
import io.hyperslab.comm.Ranks;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks write values that depend on variable, record and position, and netCDF-C reads them. */
@Tag("reference")
class ParallelValuesTest {
  private static final Shape GRID = Shape.of(19, 37, 131);
  private static final int RECORDS = 3;
  private static final List<Primitive> TYPES = List.of(INT32, FLOAT64, FLOAT32, INT32);
  private static final String CHECK =
      """
      import sys, netCDF4, numpy as np
      for path in sys.argv[1:]:
          with netCDF4.Dataset(path) as file:
              file.set_auto_mask(False)
              for number, variable in enumerate(file.variables.values()):
                  assert variable.shape[-3:] == (19, 37, 131) and variable.shape[:-3] in [(), (3,)]
                  expected = 1 + 1_000_000 * number + np.arange(variable.size).reshape(variable.shape)
                  assert np.array_equal(variable[...], expected), (path, variable.name)
              print(len(file.variables))
      """;

  @TempDir Path folder;

  @Test
  void threadsPlaceEveryValueUnderEveryStorage() throws IOException {
    var paths = new ArrayList<Path>();
    for (int ranks : new int[] {1, 2, 4, 6}) {
      for (String storage : List.of("mapped", "aggregated", "positional")) {
        Path path = folder.resolve(storage + ranks + ".nc");
        FileOptions hinted = FileOptions.defaults().withHint("storage", storage);
        FileOptions options = paths.size() % 2 == 0 ? hinted : hinted.withoutFill();
        Cdf format = Cdf.values()[ranks % 3];
        Ranks.threads(ranks).run(world -> write(world, path, format, options));
        paths.add(path);
      }
    }
    check(paths);
  }

  @Test
  void processesPlaceEveryValue() throws IOException {
    Path path = folder.resolve("processes.nc");
    Launcher.ranks(3).run(ParallelValuesTest.class.getName(), List.of(path.toString()));
    check(List.of(path));
  }

  private static void check(List<Path> paths) throws IOException {
    for (Path path : paths) {
      Tools.run("ncvalidator", path).ok();
    }
    assertThat(Tools.python(CHECK, paths)).isEqualTo("8\n".repeat(paths.size()));
  }

  public static void main(String[] args) throws IOException {
    try (Job job = Job.join()) {
      write(job.world(), Path.of(args[0]), Cdf.V5, FileOptions.defaults());
    }
  }

  private static void write(Communicator world, Path path, Cdf format, FileOptions options)
      throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension z = schema.dimension("z", GRID.length(0));
    Dimension y = schema.dimension("y", GRID.length(1));
    Dimension x = schema.dimension("x", GRID.length(2));
    for (int i = 0; i < TYPES.size(); i++) {
      schema.variable("fixed" + i, TYPES.get(i), z, y, x);
      schema.variable("record" + i, TYPES.get(i), time, z, y, x);
    }
    Region mine = GRID.block(Shape.evenGrid(world.size(), 3), world.rank());
    try (ArrayFile file = ArrayFile.create(world, path, format, schema.build(), options)) {
      List<Variable> variables = file.variables();
      Batch batch = file.batch();
      for (int record : new int[] {1, 0, RECORDS - 1}) {
        for (int number = record == 0 ? 0 : 1;
            number < variables.size();
            number += record == 0 ? 1 : 2) {
          post(batch, variables.get(number), number, record, mine);
        }
        batch.completeAll();
      }
    }
  }

  /** Posts a block whole, as a copy, or row by row from the last, by the variable's number. */
  private static void post(Batch batch, Variable variable, int number, int record, Region block)
      throws IOException {
    var rows = new ArrayList<Region>();
    for (long z = block.start(0); z < block.end(0); z++) {
      for (long y = block.start(1); y < block.end(1); y++) {
        rows.add(Region.at(z, y, block.start(2)).sized(1, 1, block.count(2)));
      }
    }
    List<Region> order = number % 3 == 0 ? rows.reversed() : rows;
    int[] values =
        order.stream()
            .flatMapToInt(row -> {
              long plane = record * GRID.length(0) + row.start(0);
              long cell = (plane * GRID.length(1) + row.start(1)) * GRID.length(2) + row.start(2);
              int first = (int) (1 + 1_000_000 * number + cell);
              return IntStream.range(first, first + (int) row.count(2));
            })
            .toArray();
    switch (number % 3) {
      case 0 ->
          batch.write(
              variable,
              order.stream().map(row -> in(variable, record, row)).toList(),
              Slab.of(values));
      case 1 -> batch.write(variable, in(variable, record, block), Slab.of(values));
      default -> {
        batch.writeCopy(variable, in(variable, record, block), Slab.of(values));
        Arrays.fill(values, -1);
      }
    }
  }

  private static Region in(Variable variable, int record, Region box) {
    return variable.rank() == 3
        ? box
        : Region.at(record, box.start(0), box.start(1), box.start(2))
            .sized(1, box.count(0), box.count(1), box.count(2));
  }
}
