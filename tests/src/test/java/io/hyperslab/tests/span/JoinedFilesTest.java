package io.hyperslab.tests.span;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import io.hyperslab.HyperslabException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.Decomposition;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Datatype;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import io.hyperslab.tools.Cdl;
import io.hyperslab.tools.Digests;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many files as one, beside one file that holds the same. */
class JoinedFilesTest {
  @TempDir Path folder;
  private int made;

  /** Writes the times from one index to another of a series whose values tell their place. */
  private Path series(Format format, boolean timeFirst, int from, int to) throws IOException {
    var schema = Schema.builder();
    Dimension time = timeFirst ? schema.unlimited("time") : schema.dimension("time", to - from);
    Dimension y = schema.dimension("y", 4);
    Dimension x = schema.dimension("x", 5);
    Encoding packed = Encoding.defaults().withChunk(Shape.of(2, 2, 3)).withDeflate(1);
    Variable field =
        schema.variable("field", INT32, packed, timeFirst ? time : y, timeFirst ? y : time, x);
    Variable times = schema.variable("time", FLOAT64, time);
    Variable xs = schema.variable("x", FLOAT32, x);
    Path path = folder.resolve(made++ + ".nc");
    try (ArrayFile file = ArrayFile.create(path, format, schema.build())) {
      file.write(xs, Slab.of(new float[] {1, 2, 3, 4, 5}));
      for (int t = from; t < to; t++) {
        int base = 100 * t;
        Region map =
            timeFirst
                ? Region.at(t - from, 0, 0).sized(1, 4, 5)
                : Region.at(0, t - from, 0).sized(4, 1, 5);
        file.write(field, map, IntStream.range(base, base + 20).toArray());
        file.writeDouble(times, t / 4.0, t - from);
      }
    }
    return path;
  }

  @Test
  void everyKindOfReadEqualsThatOfOneFile() throws IOException {
    var random = new Random(1);
    for (boolean timeFirst : new boolean[] {true, false}) {
      var paths = new ArrayList<Path>();
      int total = 0;
      for (int i = 0; i < 24; i++) {
        int length = timeFirst ? i * 7 % 4 : 2 + i % 3;
        paths.add(series(i % 2 == 0 ? Cdf.V5 : NetCdf4.FORMAT, timeFirst, total, total + length));
        total += length;
      }
      try (ArrayFile one = ArrayFile.open(series(Cdf.V5, timeFirst, 0, total));
          ArrayFile many = ArrayFile.openJoined(paths, "time")) {
        Variable field = one.variable("field");
        assertThat(dump(many)).isEqualTo(dump(one));
        assertThat(Digests.of(many, field)).isEqualTo(Digests.of(one, field));
        random.longs(300).parallel().forEach(seed -> compare(one, many, field, new Random(seed)));
      }
    }
  }

  @Test
  void addressesJoinToo() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/", SimpleFileServer.createFileHandler(folder));
    server.start();
    try {
      URI base = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
      var addresses = new ArrayList<URI>();
      for (int t = 0; t < 20; t++) {
        addresses.add(base.resolve(series(Cdf.V5, true, t, t + 1).getFileName().toString()));
      }
      try (ArrayFile one = ArrayFile.open(series(Cdf.V5, true, 0, 20));
          ArrayFile many = ArrayFile.openJoined(addresses, "time", ArrayFile::open)) {
        assertThat(many.readDoubles("field")).isEqualTo(one.readDoubles("field"));
        Files.delete(folder.resolve("1.nc"));
        assertThatThrownBy(() -> many.readDoubles("time"))
            .isInstanceOf(NoSuchFileException.class)
            .hasMessageContaining(addresses.get(1).toString());
      }
    } finally {
      server.stop(0);
    }
  }

  private static String dump(ArrayFile file) throws IOException {
    var text = new StringWriter();
    Cdl.print(file, text);
    return text.toString().substring(text.toString().indexOf('{'));
  }

  private static void compare(ArrayFile one, ArrayFile many, Variable field, Random random) {
    try {
      Shape shape = one.shape(field);
      Region region = Samples.region(shape, random);
      int[] expected = one.readInts(field, region);
      assertThat(many.readInts(field, region)).as("%s", region).isEqualTo(expected);
      assertThat(many.readDecoded(field, region)).isEqualTo(one.readDecoded(field, region));
      assertThat(many.readDoubles(field, region)).isEqualTo(one.readDoubles(field, region));
      assertThat(many.readValues(field, region)).isEqualTo(one.readValues(field, region));
      int[] spread = new int[2 * expected.length];
      many.read(field, region, Datatype.vector(expected.length, 1, 2, INT32).over(spread));
      assertThat(IntStream.range(0, expected.length).map(i -> spread[2 * i]).toArray())
          .isEqualTo(expected);
      long[] cells = random.longs(30, -1, shape.elementCount()).toArray();
      long[][] found = new long[2][cells.length];
      one.read(field, Decomposition.of(shape, cells), Slab.of(found[0]));
      many.read(field, Decomposition.of(shape, cells), Slab.of(found[1]));
      assertThat(found[1]).isEqualTo(found[0]);
      Shape map = Shape.of(shape.length(1), shape.length(2));
      var inMap = Decomposition.of(map, random.longs(30, 0, map.elementCount()).toArray());
      one.read(field, region.start(0), inMap, Slab.of(found[0]));
      many.read(field, region.start(0), inMap, Slab.of(found[1]));
      assertThat(found[1]).isEqualTo(found[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a file with one variable of two records, "v". */
  private Path pair(Primitive type, long first, long second, Attribute... attributes)
      throws IOException {
    var schema = Schema.builder();
    Variable variable = schema.variable("v", type, schema.unlimited("time"));
    List.of(attributes).forEach(attribute -> schema.attribute(variable, attribute));
    Path path = folder.resolve(made++ + ".nc");
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, schema.build())) {
      file.write(variable, Region.at(0).sized(2), new long[] {first, second});
    }
    return path;
  }

  @Test
  void differentPackingOrFillGivesPhysicalValues() throws IOException {
    Path a =
        pair(INT16, 10, -1, Attribute.of("scale_factor", 0.5), Attribute.of("missing_value", -1));
    Path b =
        pair(INT16, 10, -1, Attribute.of("scale_factor", 2.0), Attribute.of("add_offset", 1.0));
    Path c =
        pair(INT16, 10, -1, Attribute.of("scale_factor", 0.5), Attribute.of("missing_value", 10));
    try (ArrayFile file = ArrayFile.openJoined(List.of(a, b, c), "time")) {
      Variable v = file.variable("v");
      assertThat(v.type()).isEqualTo(ValueType.of(FLOAT64));
      assertThat(file.attributes(v)).containsExactly(Attribute.of("_FillValue", Double.NaN));
      double[] expected = {5, Double.NaN, 21, -1, Double.NaN, -0.5};
      assertThat(file.readDecoded(v)).isEqualTo(expected);
      assertThat(file.readDoubles(v)).isEqualTo(expected);
    }
    try (ArrayFile file = ArrayFile.openJoined(List.of(a, a), "time")) {
      assertThat(file.variable("v").type()).isEqualTo(ValueType.of(INT16));
      assertThat(file.readInts(file.variable("v"))).containsExactly(10, -1, 10, -1);
    }
  }

  private Path times(String units, int from) throws IOException {
    var schema = Schema.builder();
    Dimension axis = schema.unlimited("time");
    Variable time = schema.variable("time", INT64, axis);
    Variable bounds = schema.variable("edges", INT32, axis, schema.dimension("ends", 2));
    schema.attribute(time, "units", units).attribute(time, "calendar", "360_day");
    Path path = folder.resolve(made++ + ".nc");
    try (ArrayFile file =
        ArrayFile.create(path, Cdf.V5, schema.attribute(time, "bounds", "edges").build())) {
      file.writeLong(time, from, 0);
      file.write(bounds, Region.at(0, 0).sized(1, 2), new int[] {from, from + 6});
    }
    return path;
  }

  @Test
  void timesAndTheirBoundsComeInTheFirstFilesUnits() throws IOException {
    Path first = times("days since 2000-01-01", 3);
    try (ArrayFile file =
        ArrayFile.openJoined(List.of(first, times("hours since 2001-03-01", 12)), "time")) {
      assertThat(file.readDoubles(file.variable("time"))).containsExactly(3, 420.5);
      assertThat(file.readDecoded(file.variable("edges"))).containsExactly(3, 9, 420.5, 420.75);
      assertThat(file.attribute(file.variable("time"), "units").orElseThrow().text())
          .isEqualTo("days since 2000-01-01");
    }
    try (ArrayFile file =
        ArrayFile.openJoined(List.of(first, times("day since 2000-1-1 0:0:0", 12)), "time")) {
      assertThat(file.variable("time").type()).isEqualTo(ValueType.of(INT64));
    }
  }

  private Path timesInAGroup(String units, String naming) throws IOException {
    var schema = Schema.builder();
    Dimension axis = schema.unlimited("time");
    Variable time = schema.variable("run/time", FLOAT64, axis);
    Variable bounds = schema.variable("edges", FLOAT64, axis, schema.dimension("ends", 2));
    schema.attribute(time, "units", units).attribute(time, "bounds", naming);
    Path path = folder.resolve(made++ + ".nc");
    try (ArrayFile file = ArrayFile.create(path, NetCdf4.FORMAT, schema.build())) {
      file.write(bounds, Region.at(0, 0).sized(1, 2), new double[] {0, 1});
      file.write(time, Region.at(0).sized(1), new double[] {0.5});
    }
    return path;
  }

  @Test
  void boundsAreConvertedHoweverTheirTimeNamesThem() throws IOException {
    for (String naming : List.of("/edges", "edges", "../edges", "./../edges", "/edges\0stale")) {
      List<Path> paths =
          List.of(
              timesInAGroup("days since 2000-01-01", naming),
              timesInAGroup("days since 2000-01-02", naming));
      try (ArrayFile file = ArrayFile.openJoined(paths, "time")) {
        assertThat(file.readDoubles("edges")).as(naming).containsExactly(0, 1, 1, 2);
      }
    }
  }

  @Test
  void aTimeMayDifferInTypeAndKeepsItsMicroseconds() throws IOException {
    Attribute days = Attribute.of("units", "days since 2000-01-01");
    long micros = 51_134 * 86_400_000_000L + 1;
    Path fine = pair(INT64, 0, micros, Attribute.of("units", "microseconds since 2000-01-01"));
    List<Path> paths = List.of(pair(INT16, 1, 2, days), pair(FLOAT32, 3, 4, days), fine);
    try (ArrayFile file = ArrayFile.openJoined(paths, "time")) {
      double[] values = file.readDoubles("v");
      assertThat(values).startsWith(1, 2, 3, 4, 0);
      assertThat(Math.round((values[5] - 51_134) * 86_400e6)).isEqualTo(1);
    }
    Path far = pair(INT64, 0, Long.MAX_VALUE / 2, Attribute.of("units", "days since 2001-01-01"));
    try (ArrayFile file = ArrayFile.openJoined(List.of(paths.getFirst(), far), "time")) {
      assertThatThrownBy(() -> file.readDoubles("v")).hasMessageStartingWith(far.toString());
    }
  }

  @Test
  void stringsJoinOnAnyAxis() throws IOException {
    var paths = new ArrayList<Path>();
    for (String mark : List.of("a", "b")) {
      var schema = Schema.builder();
      Dimension[] axes = {schema.dimension("row", 2), schema.dimension("column", 1)};
      Variable names = schema.variable("names", new ValueType.VariableString(), axes);
      paths.add(folder.resolve(mark + ".nc"));
      try (ArrayFile file = ArrayFile.create(paths.getLast(), NetCdf4.FORMAT, schema.build())) {
        file.writeStrings(names, Region.at(0, 0).sized(2, 1), List.of(mark + 1, mark + 2));
      }
    }
    try (ArrayFile file = ArrayFile.openJoined(paths, "column")) {
      assertThat(file.readStrings(file.variable("names"))).containsExactly("a1", "b1", "a2", "b2");
    }
  }

  private Path defined(Consumer<Schema.Builder> definitions) throws IOException {
    var schema = Schema.builder();
    definitions.accept(schema);
    Path path = folder.resolve(made++ + ".nc");
    ArrayFile.create(path, Cdf.V5, schema.build()).close();
    return path;
  }

  private Path grid(String axis, int length) throws IOException {
    return defined(s -> s.variable("v", INT16, s.unlimited("time"), s.dimension(axis, length)));
  }

  private static void assertMisfit(Path first, Path other, String reason) {
    assertThatThrownBy(() -> ArrayFile.openJoined(List.of(first, first, other, first), "time"))
        .isInstanceOf(HyperslabException.class)
        .hasMessageStartingWith(other + " cannot be joined to " + first)
        .hasMessageContaining(reason);
  }

  @Test
  void aFileThatDoesNotFitIsNamed() throws IOException {
    Path plain = pair(INT16, 1, 2);
    assertMisfit(plain, pair(INT32, 1, 2), "has the type INT32, not INT16");
    assertMisfit(grid("x", 3), grid("x", 4), "has the shape");
    assertMisfit(grid("x", 3), grid("y", 3), "has the dimensions [/time, /y], not [/time, /x]");
    assertMisfit(plain, defined(s -> s.unlimited("step")), "no such dimension");
    Path bare = defined(s -> s.unlimited("time"));
    assertMisfit(plain, bare, "it has no variable '/v'");
    assertMisfit(bare, plain, "'/v', which the first lacks");
    assertMisfit(plain, pair(INT16, 1, 2, Attribute.of("units", "K")), "the units 'K'");
    assertMisfit(plain, pair(INT16, 1, 2, Attribute.of("flag_values", 1, 2)), "flag_values");
    assertMisfit(
        pair(INT64, 1, 2), pair(INT64, 1, 2, Attribute.of("_FillValue", 1L)), "_FillValue");
    Attribute days = Attribute.of("units", "days since 2000-01-01");
    assertMisfit(
        pair(INT16, 1, 2, days),
        pair(INT16, 1, 2, days, Attribute.of("calendar", "noleap")),
        "has the calendar noleap");
    Path moved = series(Cdf.V5, true, 1, 2);
    try (ArrayFile file = ArrayFile.open(moved, FileOptions.defaults().writable())) {
      file.writeDouble(file.variable("x"), 9, 4);
    }
    assertMisfit(series(Cdf.V5, true, 0, 1), moved, "its coordinate '/x' has other values");
    assertThatThrownBy(() -> ArrayFile.openJoined(List.of(plain, folder.resolve("gone")), "time"))
        .isInstanceOf(NoSuchFileException.class)
        .hasMessageContaining("gone");
  }

  @Test
  void anotherCurvilinearGridDoesNotFit() throws IOException {
    for (int edge : new int[] {3, 300}) {
      Path first = curvilinear(edge, 50);
      ArrayFile.openJoined(List.of(first, curvilinear(edge, 50)), "time").close();
      assertMisfit(first, curvilinear(edge, 51), "its coordinate '/lat' has other values");
    }
  }

  private Path curvilinear(int edge, double latitude) throws IOException {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension y = schema.dimension("y", edge);
    Dimension x = schema.dimension("x", edge);
    Variable lat = schema.variable("lat", FLOAT32, y, x);
    schema.attribute(schema.variable("v", FLOAT32, time, y, x), "coordinates", "absent  lat");
    Path path = Files.createTempDirectory(folder, "grid").resolve("a.nc");
    try (ArrayFile file = ArrayFile.create(path, Cdf.V5, schema.build())) {
      double[] values = new double[edge * edge];
      values[edge + 1] = latitude;
      file.write(lat, values);
    }
    return path;
  }

  @Test
  void aFileThatChangesAfterOpeningIsNamed() throws IOException {
    Path other = pair(INT16, 3, 4);
    try (ArrayFile file = ArrayFile.openJoined(List.of(pair(INT16, 1, 2), other), "time")) {
      Files.write(other, Files.readAllBytes(pair(INT16, 3, 4, Attribute.of("add_offset", 1.0))));
      assertThatThrownBy(() -> file.readDecoded(file.variable("v")))
          .hasMessageStartingWith(other.toString())
          .hasMessageContaining("add_offset");
      assertThatThrownBy(file::refresh).hasMessageContaining("join them again");
    }
  }

  @Test
  void tenThousandFilesOpenAsOneWithUnderAHundredDescriptors() throws IOException {
    byte[] bytes = Files.readAllBytes(pair(INT32, 0, 0));
    var paths = new ArrayList<Path>();
    for (int i = 0; i < 10_000; i++) {
      ByteBuffer.wrap(bytes, bytes.length - 8, 8).putInt(2 * i).putInt(2 * i + 1);
      paths.add(Files.write(folder.resolve("day" + i), bytes));
    }
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    long before = system.getOpenFileDescriptorCount();
    var most = new AtomicLong();
    var opened = new AtomicInteger();
    ArrayFile.Opener<Path> counting =
        path -> {
          if (opened.incrementAndGet() % 20 == 0) {
            most.accumulateAndGet(system.getOpenFileDescriptorCount() - before, Math::max);
          }
          return ArrayFile.open(path);
        };
    try (ArrayFile file = ArrayFile.openJoined(paths, "time", counting)) {
      Variable v = file.variable("v");
      assertThat(file.readLong(v, 12_345)).isEqualTo(12_345);
      assertThat(opened).as("a read opens only what it needs").hasValue(10_001);
      assertThat(file.readLongs(v)).isEqualTo(LongStream.range(0, 20_000).toArray());
    }
    assertThat(most.get()).isBetween(10L, 99L);
    assertThat(system.getOpenFileDescriptorCount() - before).isLessThan(5);
  }
}
