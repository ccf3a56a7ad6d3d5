package io.hyperslab.tests.cluster;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.comm.Communicator;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Schema;
import io.hyperslab.tests.support.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Records of a field whose every cell holds its own index. Each rank owns some columns. */
final class Steps {
  private static final int ROWS = 150;
  private static final int COLUMNS_PER_RANK = 131;

  private Steps() {}

  static Schema schema(int ranks) {
    var schema = Schema.builder();
    schema.variable(
        "field",
        Primitive.INT32,
        schema.unlimited("time"),
        schema.dimension("y", ROWS),
        schema.dimension("x", COLUMNS_PER_RANK * ranks));
    return schema.build();
  }

  /** Writes a record collectively, and does not commit it. */
  static void write(Communicator world, ArrayFile file, int step) throws IOException {
    int width = COLUMNS_PER_RANK * world.size();
    int left = COLUMNS_PER_RANK * world.rank();
    int[] cells = new int[ROWS * COLUMNS_PER_RANK];
    Arrays.setAll(
        cells, i -> (step * ROWS + i / COLUMNS_PER_RANK) * width + left + i % COLUMNS_PER_RANK);
    Region region = Region.at(step, 0, left).sized(1, ROWS, COLUMNS_PER_RANK);
    file.writeAll(file.variable("field"), region, Slab.of(cells));
  }

  /** Has netCDF-C check every cell, and returns the number of records that it finds. */
  static int verify(Path file) throws IOException {
    String script =
        """
        import sys, netCDF4, numpy
        field = netCDF4.Dataset(sys.argv[1])["field"]
        field.set_auto_mask(False)
        assert (field[:].ravel() == numpy.arange(field.size)).all()
        print(field.shape[0])
        """;
    return Integer.parseInt(Tools.python(script, file).strip());
  }
}
