package io.hyperslab.tests.source;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.comm.Ranks;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.source.Location;
import io.hyperslab.source.RemoteOptions;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Cdl;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How many requests and bytes reads take, and how many of them go at once. */
class RoundTripsTest {
  @TempDir Path folder;
  private WebServer server;

  @BeforeEach
  void start() throws IOException {
    server = new WebServer();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  @Tag("reference")
  void listingSixtyVariablesFetchesUnderATenthAndManyHeadersAtOnce() throws IOException {
    Path path = folder.resolve("many.nc");
    Tools.python(
        """
        import sys, netCDF4
        with netCDF4.Dataset(sys.argv[1], "w") as file:
            file.createDimension("y", 512), file.createDimension("x", 1024)
            for i in range(60):
                variable = file.createVariable(f"v{i}", "f4", ("y", "x"))
                variable.units = "K"
                variable[:] = i
        """,
        path);
    assertThat(Files.size(path)).isGreaterThan(120L << 20);
    URI address = server.put("many.nc", Files.readAllBytes(path));
    server.fault = _ -> Thread.sleep(30);
    var remote = new StringBuilder();
    var local = new StringBuilder();
    try (var file = ArrayFile.open(address);
        var disk = ArrayFile.open(path)) {
      Cdl.printHeader(file, remote);
      Cdl.printHeader(disk, local);
    }
    assertThat(remote.toString()).contains("v59:units").isEqualTo(local.toString());
    assertThat(server.sentBytes.get()).isLessThan(Files.size(path) / 10);
    assertThat(server.mostAtOnce.get()).isGreaterThan(1);
  }

  @Test
  void neighbouringChunksShareARequestAndMetadataIsFetchedOnce() throws IOException {
    byte[] bytes = Samples.bytes(folder, NetCdf4.FORMAT, 1);
    try (var file = ArrayFile.open(server.put("a.nc", bytes))) {
      assertThat(file.readInts(file.variable("packed"))).isEqualTo(Samples.values(1));
      assertThat(file.readInts(file.variable("plain"))).isEqualTo(Samples.values(1));
      assertThat(server.requests).as("for 288 chunks").hasSizeLessThan(12);
      assertThat(server.sentBytes.get()).isLessThan(bytes.length * 5L / 4);
      server.requests.clear();
      file.refresh();
      Cdl.printHeader(file, new StringBuilder());
      int first = server.requests.size();
      Cdl.printHeader(file, new StringBuilder());
      assertThat(server.requests).hasSize(first);
    }
  }

  @Test
  void distantChunksComeTogetherButWithinTheLimit() throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.dimension("time", 40);
    Dimension x = schema.dimension("x", 1 << 16);
    Encoding encoding = Encoding.defaults().withChunk(Shape.of(1, 4096)).withFletcher32();
    Variable field = schema.variable("field", FLOAT32, encoding, time, x);
    int[] values = new Random(1).ints(40 << 16, 0, 1000).toArray();
    Path path = folder.resolve("series.nc");
    try (var file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      file.write(field, Shape.of(40, 1 << 16).whole(), values);
    }
    URI address = server.put("series.nc", Files.readAllBytes(path));
    var options = FileOptions.defaults().withRemote(RemoteOptions.defaults().withConcurrency(8));
    var eight = new CountDownLatch(8);
    // No chunk is answered until eight have been asked for.
    server.fault =
        answer -> {
          if (answer.end - answer.start == 4096 * 4 + 4) {
            eight.countDown();
            assertThat(eight.await(20, TimeUnit.SECONDS)).isTrue();
          }
        };
    int[] expected = new int[40];
    Arrays.setAll(expected, step -> values[(step << 16) + 50_000]);
    try (var file = ArrayFile.open(address, options)) {
      assertThat(file.readInts(field, Region.at(0, 50_000).sized(40, 1))).isEqualTo(expected);
    }
    assertThat(server.mostAtOnce).hasValue(8);
    assertThat(server.sentBytes.get()).isLessThan(Files.size(path) / 5);
  }

  @Test
  void aSmallHeapReadsALargerVariableWhileOtherThreadsJumpAbout() throws IOException {
    var schema = Schema.builder();
    Encoding encoding = Encoding.defaults().withChunk(Shape.of(1, 1 << 14)).withFletcher32();
    Variable field = schema.variable("field", FLOAT32, encoding, Shape.of(1024, 1 << 14));
    Path path = folder.resolve("large.h5");
    float[] row = new float[1 << 14];
    try (var file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
      for (int step = 0; step < 1024; step++) {
        Arrays.fill(row, step);
        file.write(field, Region.at(step, 0).sized(1, row.length), row);
      }
    }
    URI address = server.put("large.h5", Files.readAllBytes(path));
    assertThat(
            Jvm.run(List.of("-Xmx48m", "-XX:+ExitOnOutOfMemoryError"), TwoReaders.class, address)
                .ok())
        .isEqualTo("right\n");
  }

  /** Reads a series through every chunk, while another thread reads from the end backwards. */
  static final class TwoReaders {
    public static void main(String[] args) throws Exception {
      try (var file = ArrayFile.open(URI.create(args[0]));
          var threads = Executors.newSingleThreadExecutor()) {
        Variable field = file.variable("field");
        Future<int[]> series =
            threads.submit(() -> file.readInts(field, Region.at(0, 9).sized(1024, 1)));
        boolean isRight = true;
        for (int step = 1023; step >= 0; step -= 31) {
          isRight &= file.readLong(field, step, 0) == step;
        }
        isRight &= Arrays.equals(series.get(), IntStream.range(0, 1024).toArray());
        System.out.println(isRight ? "right" : "wrong");
      }
    }
  }

  @Test
  void aSeriesThroughAClassicFileSkipsWhatLiesBetween() throws IOException {
    byte[] bytes = Samples.bytes(folder, Cdf.V5, 1);
    try (var file = ArrayFile.open(server.put("a.nc", bytes))) {
      int[] series = file.readInts(file.variable("packed"), Region.at(0, 0, 5).sized(24, 1, 1));
      assertThat(series[23]).isEqualTo(Samples.values(1)[23 * 96 * 128 + 5]);
    }
    assertThat(server.sentBytes.get()).isLessThan(bytes.length / 10);
  }

  @Test
  void ranksReadTheirPartsOfOneVersion() throws IOException {
    byte[] bytes = Samples.bytes(folder, NetCdf4.FORMAT, 1);
    Location address = Location.of(server.put("a.nc", bytes));
    int[] values = Samples.values(1);
    Ranks.threads(2)
        .run(world -> {
          try (var file = ArrayFile.open(world, address, FileOptions.defaults())) {
            int[] half = new int[values.length / 2];
            Region mine = Region.at(12L * world.rank(), 0, 0).sized(12, 96, 128);
            file.readAll(file.variable("packed"), mine, half);
            int from = half.length * world.rank();
            assertThat(half).isEqualTo(Arrays.copyOfRange(values, from, from + half.length));
          }
        });
    server.fault = answer -> answer.headers.set("ETag", "\"" + answer.number + "\"");
    Ranks.threads(2)
        .run(world ->
            assertThatThrownBy(() -> ArrayFile.open(world, address, FileOptions.defaults()))
                .hasMessageContaining("changed while the ranks were opening it"));
  }
}
