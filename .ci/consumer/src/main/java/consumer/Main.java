package consumer;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Three threads write one variable in each format and compression, which is then added up. */
public final class Main {
  private static final int CELLS = 1_000_000;

  private Main() {}

  /** Prints each format's name and sum. */
  public static void main(String[] args) throws IOException {
    Encoding plain = Encoding.defaults();
    System.out.println(sum(Cdf.V5, plain));
    System.out.println(sum(NetCdf4.FORMAT, plain.withDeflate(1)));
    System.out.println(sum(NetCdf4.FORMAT, plain.withZstandard(1)));
    System.out.println(sum(Hdf5.FORMAT, plain.withLz4()));
  }

  private static String sum(Format format, Encoding encoding) throws IOException {
    Path path = Path.of(format.id() + ".nc");
    var schema = Schema.builder();
    Variable counts = schema.variable("counts", INT32, encoding, schema.dimension("n", 3 * CELLS));
    FileOptions options = FileOptions.defaults().replacing();
    Ranks.threads(3)
        .run(world -> {
          try (var file = ArrayFile.create(world, path, format, schema.build(), options)) {
            int[] mine = new int[CELLS];
            Arrays.fill(mine, world.rank() + 1);
            file.writeAll(counts, Region.at(world.rank() * CELLS).sized(CELLS), Slab.of(mine));
          }
        });
    try (var file = ArrayFile.open(path)) {
      return file.format().id() + " " + Arrays.stream(file.readInts(counts)).sum();
    }
  }
}
