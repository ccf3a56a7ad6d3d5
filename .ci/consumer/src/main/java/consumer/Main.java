package consumer;

import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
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

/** Three threads write one compressible variable in each format, which is then added up. */
public final class Main {
  private Main() {}

  /** Prints each format's name and sum. */
  public static void main(String[] args) throws IOException {
    System.out.println(sum(Cdf.V5) + " " + sum(NetCdf4.FORMAT));
  }

  private static String sum(Format format) throws IOException {
    Path path = Path.of(format.id() + ".nc");
    var schema = Schema.builder();
    Encoding packed = Encoding.defaults().withDeflate(1);
    Variable counts = schema.variable("counts", INT32, packed, schema.dimension("rank", 3));
    FileOptions options = FileOptions.defaults().replacing();
    Ranks.threads(3)
        .run(world -> {
          try (var file = ArrayFile.create(world, path, format, schema.build(), options)) {
            Slab mine = Slab.of(new int[] {world.rank() + 1});
            file.writeAll(counts, Region.at(world.rank()).sized(1), mine);
          }
        });
    try (var file = ArrayFile.open(path)) {
      return file.format().id() + " " + Arrays.stream(file.readInts(counts)).sum();
    }
  }
}
