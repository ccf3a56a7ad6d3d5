package io.hyperslab.tests.source;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Digests;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Files that are too large for a first request, and ways to compare what is read of them. */
final class Samples {
  static final Shape SHAPE = Shape.of(24, 96, 128);

  private Samples() {}

  /** Writes "packed" and "plain", which hold {@link #values}. Only netCDF-4 deflates the first. */
  static Path write(Path folder, Format format, long seed) throws IOException {
    var schema = Schema.builder();
    Dimension[] axes = {
      schema.unlimited("time"), schema.dimension("y", 96), schema.dimension("x", 128)
    };
    Encoding chunked = Encoding.defaults().withChunk(Shape.of(1, 40, 64));
    boolean filters = format.equals(NetCdf4.FORMAT);
    Encoding flat = Encoding.defaults();
    Variable packed =
        schema.variable("packed", INT32, filters ? chunked.withDeflate(1) : flat, axes);
    Variable plain = schema.variable("plain", FLOAT32, filters ? chunked : flat, axes);
    Path path = folder.resolve(format.id() + "-" + seed + ".nc");
    try (var file = ArrayFile.create(path, format, schema.build())) {
      file.write(packed, SHAPE.whole(), values(seed));
      file.write(plain, SHAPE.whole(), values(seed));
    }
    return path;
  }

  static byte[] bytes(Path folder, Format format, long seed) throws IOException {
    return Files.readAllBytes(write(folder, format, seed));
  }

  static int[] values(long seed) {
    return new Random(seed).ints(SHAPE.elementCount(), 0, 1 << 20).toArray();
  }

  /** Opens a file. */
  interface Opener {
    ArrayFile open() throws IOException;
  }

  /** Returns each variable's digest, or why there is none without the name of the file. */
  static Map<String, String> digests(Opener opener) throws IOException {
    var lines = new TreeMap<String, String>();
    try (ArrayFile file = opener.open()) {
      Digests.forEach(
          file,
          new Digests.Listener() {
            @Override
            public void digested(String path, String sha256) {
              lines.put(path, sha256);
            }

            @Override
            public void failed(String path, String reason) {
              lines.put(path, reason.replace(file.path().toString(), "FILE"));
            }
          });
    }
    return lines;
  }

  /** Returns all that a log would show of a failure: its causes, and those it suppressed. */
  static String logged(Throwable failure) {
    var text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
