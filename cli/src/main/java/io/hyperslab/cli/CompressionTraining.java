package io.hyperslab.cli;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Trains a cache on a file large enough that the native codecs and the helper threads join in. */
final class CompressionTraining {
  private CompressionTraining() {}

  /** Works in a new folder of the current one. */
  static void run() throws IOException {
    Path folder = Files.createTempDirectory(Path.of(""), "compression");
    Path plain = folder.resolve("plain.nc");
    Path deflated = folder.resolve("deflated.nc");
    var schema = Schema.builder();
    Encoding chunked = Encoding.defaults().withChunk(Shape.of(1, 1 << 18));
    schema.variable(
        "field",
        Primitive.FLOAT32,
        chunked,
        schema.dimension("time", 20),
        schema.dimension("cell", 1 << 18));
    ArrayFile.create(plain, NetCdf4.FORMAT, schema.build()).close();
    CommandTraining.run("copy --to netcdf4 --deflate 4 " + plain + " " + deflated);
    CommandTraining.run("digest " + deflated);
  }
}
