package io.hyperslab.tests.cli;

import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.INT8;
import static io.hyperslab.pack.Primitive.UINT64;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.Cli;
import io.hyperslab.tests.support.Jvm;
import io.hyperslab.tests.support.Shared;
import io.hyperslab.tests.support.Tools;
import io.hyperslab.tools.Comparison;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What diff takes for a difference, and how it words one. */
class DiffTest {
  private static final Comparison EXACT = Comparison.exact();

  @TempDir Path folder;
  private int made;

  private static List<String> diff(Comparison comparison, Path a, Path b) throws IOException {
    var lines = new ArrayList<String>();
    try (ArrayFile first = ArrayFile.open(a);
        ArrayFile second = ArrayFile.open(b)) {
      boolean equal = comparison.compare(first, second, (at, what) -> lines.add(at + ": " + what));
      assertThat(equal).isEqualTo(lines.isEmpty());
    }
    return lines;
  }

  private Path create(Format format, Schema.Builder schema) throws IOException {
    Path path = folder.resolve(made++ + ".nc");
    ArrayFile.create(path, format, schema.build()).close();
    return path;
  }

  private Path vector(Format format, Primitive type, MemorySegment bits) throws IOException {
    Path path = folder.resolve(made++ + ".nc");
    var schema = Schema.builder();
    long count = bits.byteSize() / type.sizeBytes();
    Variable v = schema.variable("v", type, schema.dimension("x", count));
    try (ArrayFile file = ArrayFile.create(path, format, schema.build())) {
      file.write(v, Shape.of(count).whole(), bits);
    }
    return path;
  }

  private Path doubles(Format format, double... values) throws IOException {
    return vector(format, FLOAT64, MemorySegment.ofArray(values));
  }

  private Path longs(Primitive type, long... values) throws IOException {
    return vector(Cdf.V5, type, MemorySegment.ofArray(values));
  }

  @Test
  void theCommandExitsAsDiffDoes() throws IOException {
    Path a = doubles(Cdf.V1, 1, 2);
    Path b = doubles(NetCdf4.FORMAT, 1, 2.5);
    assertThat(Cli.run("diff", a, b)).isEqualTo(new Tools.Result(1, "/v[1]: 2.0 vs 2.5\n", ""));
    assertThat(Cli.run("diff", "--tolerance", "0.5", a, b)).isEqualTo(new Tools.Result(0, "", ""));
    byte[] bytes = Files.readAllBytes(a);
    Path cut = Files.write(folder.resolve("cut.nc"), Arrays.copyOf(bytes, bytes.length - 1));
    for (List<?> trouble :
        List.of(List.of(a, "none.nc"), List.of(a, cut), List.of("--tolerance=-1", a, b))) {
      Tools.Result result = Cli.run("diff", trouble);
      assertThat(result.status()).as(result.err()).isEqualTo(2);
      assertThat(result.err()).startsWith("hyperslab: ").hasLineCount(1);
    }
  }

  @Test
  void nansAreEqualAndNoToleranceReachesThemOrAnInfinity() throws IOException {
    double otherNan = Double.longBitsToDouble(0xfff8000000000123L);
    double infinity = Double.POSITIVE_INFINITY;
    Path a = doubles(Cdf.V5, Double.NaN, 0.0, infinity, Double.NaN, infinity, 1);
    Path b = doubles(Hdf5.FORMAT, otherNan, -0.0, infinity, 1, -infinity, 1e300);
    assertThat(diff(Comparison.within(Double.MAX_VALUE), a, b))
        .containsExactly("/v[3]: NaN vs 1.0", "/v[4]: Infinity vs -Infinity");
  }

  @Test
  void longIntegersAreComparedExactly() throws IOException {
    long big = 1L << 62;
    Path a = longs(INT64, big, big, Long.MIN_VALUE);
    Path b = longs(INT64, big + 1, big + 2, Long.MAX_VALUE);
    assertThat(diff(EXACT, a, b)).hasSize(3).startsWith("/v[0]: " + big + " vs " + (big + 1));
    assertThat(diff(Comparison.within(1), a, b)).hasSize(2).noneMatch(s -> s.contains("[0]"));
    assertThat(diff(EXACT, longs(INT64, 7, -1), longs(UINT64, 7, -1)))
        .containsExactly("/v: type int64 vs uint64", "/v[1]: -1 vs 18446744073709551615");
    assertThat(diff(EXACT, longs(INT64, big, big + 1), doubles(Cdf.V5, 0x1p62, 0x1p62)))
        .hasSize(2)
        .noneMatch(line -> line.contains("[0]"));
  }

  @Test
  void everyKindOfDefinitionIsNamed() throws IOException {
    var one = Schema.builder();
    Dimension x = one.dimension("x", 2);
    one.dimension("y", 2);
    one.variable("turned", INT32, x);
    one.variable("longer", INT32, one.dimension("z", 3));
    one.variable("thing", INT32);
    one.group("gone/too");
    one.attribute(Group.ROOT, "title", "old").attribute(Group.ROOT, "same", "text");
    one.attribute(Group.ROOT, "range", 1, 2).attribute(Group.ROOT, "scale", 0.1f);
    var other = Schema.builder();
    other.dimension("x", 2);
    other.variable("longer", INT32, other.dimension("z", 4));
    other.variable("turned", INT32, other.dimension("y", 2));
    other.group("thing");
    other.unlimited("t");
    other.attribute(Group.ROOT, Attribute.of("same", List.of("text")));
    other.attribute(Group.ROOT, "title", "new\n").attribute(Group.ROOT, "added", 1);
    other.attribute(Group.ROOT, "range", 1, 3).attribute(Group.ROOT, "scale", 0.1);
    assertThat(diff(EXACT, create(NetCdf4.FORMAT, one), create(NetCdf4.FORMAT, other)))
        .containsExactlyInAnyOrder(
            "/z: length 3 vs 4",
            "/t: a dimension only in the second file",
            "/:title: \"old\" vs \"new\\n\"",
            "/:range[1]: 2 vs 3",
            "/:scale: type float vs double",
            "/:scale: 0.10000000149011612 vs 0.1",
            "/:added: an attribute only in the second file",
            "/turned: axis 0 is /x vs /y",
            "/longer: shape 3 vs 4",
            "/thing: a variable vs a group",
            "/gone: a group only in the first file");
  }

  /** A small heap forces blocks that are smaller than the span of both files' chunks. */
  @Test
  void anyChunksGiveTheFirstDifferencesInRowMajorOrderInASmallHeap() throws IOException {
    var random = new Random(18);
    Shape shape = Shape.of(150, 301, 403);
    var changed = new TreeSet<Integer>();
    byte[] values = new byte[(int) shape.elementCount()];
    Path maps = cube(shape, Shape.of(1, 301, 403), values);
    random.ints(40, 0, values.length).forEach(changed::add);
    changed.forEach(at -> values[at] = 1);
    values[changed.last()] = -9;
    Path series = cube(shape, Shape.of(150, 32, 50), values);
    var expected = new ArrayList<String>();
    changed.stream().limit(5).forEach(at -> expected.add("/v" + index(at) + ": 0 vs 1"));
    expected.add(
        "/v: 40 of " + values.length + " values differ, by up to 9 at " + index(changed.last()));
    assertThat(diff(EXACT, maps, series)).isEqualTo(expected);
    Tools.Result small = Jvm.run(List.of("-Xmx24m"), "io.hyperslab.cli.Main", "diff", maps, series);
    assertThat(small.out().lines()).as(small.err()).isEqualTo(expected);
  }

  private static List<Integer> index(int position) {
    return List.of(position / 403 / 301, position / 403 % 301, position % 403);
  }

  private Path cube(Shape shape, Shape chunk, byte[] values) throws IOException {
    Path path = folder.resolve(made++ + ".h5");
    var schema = Schema.builder();
    Variable v = schema.variable("v", INT8, Encoding.defaults().withChunk(chunk), shape);
    try (ArrayFile file = ArrayFile.create(path, Hdf5.FORMAT, schema.build())) {
      file.write(v, shape.whole(), values);
    }
    return path;
  }

  @Test
  @Tag("reference")
  void richTypesAreComparedByPartAndNotByLayout() throws IOException {
    Path a = folder.resolve("a.h5");
    Path b = folder.resolve("b.h5");
    Tools.python(
        """
        import h5py, numpy as np, sys
        for n, path in enumerate(sys.argv[1:]):
            with h5py.File(path, "w", track_order=bool(n)) as f:
                fields = [("id", "i1"), ("at", "<>"[n] + "f8", (2,)), ("name", "S%d" % (4 + n))]
                rows = [(1, (0, np.nan), b"a"), (2, (1, 2 + n), b"b"), (3, (0, n / 8), b"c" + b"d" * n)]
                f["table"] = np.array(rows, np.dtype(fields, align=bool(n)))
                lists = f.create_dataset("lists", (2,), h5py.vlen_dtype("i4"))
                lists[0], lists[1] = [1, 2 + n], [5] * (n + 1)
                f.create_dataset("words", data=["x", "yz"[n]], dtype=h5py.string_dtype())
                f.create_dataset("color", data=[n], dtype=h5py.enum_dtype({"R": 0, "G": 1}))
                f.attrs["title"] = "" if n else h5py.Empty("S1")
                f["raw"] = np.void(bytes([1, n]))
                f["soft"] = h5py.SoftLink("/" + "ab"[n])
                g = f.create_group("g")
                g["loop"] = g
        """,
        a, b);
    assertThat(diff(EXACT, a, a)).isEmpty();
    assertThat(diff(Comparison.within(0.25), a, b))
        .containsExactly(
            "/color[0]: R vs G",
            "/lists[0][1]: 2 vs 3",
            "/lists[1]: length 1 vs 2",
            "/raw: 0X0100 vs 0X0101",
            "/soft: a link to /a vs a link to /b",
            "/table[1].at[1]: 2.0 vs 3.0",
            "/table[2].name: \"c\" vs \"cd\"",
            "/words[1]: \"y\" vs \"z\"");
  }

  @Test
  @Tag("reference")
  void netCdfCsCopiesEqualTheirOriginals() throws IOException {
    for (Path path : Shared.files("corpus/cdf")) {
      Path copy = folder.resolve(path.getFileName());
      Tools.run("nccopy", "-k", "nc4", "-d", "1", path, copy).ok();
      assertThat(diff(EXACT, path, copy)).as("%s", path).isEmpty();
    }
  }
}
