// Reads one file from an array, from a source of its own, and from a server on loopback.

import static io.hyperslab.pack.Primitive.INT32;

import com.sun.net.httpserver.SimpleFileServer;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.ByteSource;
import io.hyperslab.source.RemoteOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

record Blob(String name, byte[] bytes) implements ByteSource {
  @Override
  public long sizeBytes() {
    return bytes.length;
  }

  @Override
  public void read(long offsetBytes, ByteBuffer target) {
    target.put(bytes, (int) offsetBytes, target.remaining());
  }
}

void main() throws IOException {
  Path path = Files.createDirectories(Path.of("served")).resolve("counts.nc").toAbsolutePath();
  var schema = Schema.builder();
  Variable counts = schema.variable("counts", INT32, schema.dimension("n", 3));
  try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
    file.write(counts, Shape.of(3).whole(), new int[] {1, 2, 3});
  }

  byte[] upload = Files.readAllBytes(path);
  try (var plain = ArrayFile.open(upload);
      var own = ArrayFile.open(new Blob("blob 7", upload))) {
    if (!Arrays.equals(plain.readInts(counts), own.readInts(counts))) {
      throw new AssertionError("the sources differ");
    }
  }

  var server =
      SimpleFileServer.createFileServer(
          new InetSocketAddress("127.0.0.1", 0),
          path.getParent(),
          SimpleFileServer.OutputLevel.NONE);
  server.start();
  URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/counts.nc");
  String token = "example";
  var remote =
      RemoteOptions.defaults()
          .withHeader("Authorization", "Bearer " + token)
          .withTimeout(Duration.ofSeconds(10));
  try (var file = ArrayFile.open(address, FileOptions.defaults().withRemote(remote))) {
    int[] values = file.readInts(file.variable("counts"));
    IO.println(Arrays.toString(values) + " from bytes, a source and a server");
  } finally {
    server.stop(0);
  }
}
