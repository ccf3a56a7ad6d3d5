package io.hyperslab.tests.release;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.UINT8;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.cli.Main;
import io.hyperslab.h5.Hdf5;
import io.hyperslab.h5.NetCdf4;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Format;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import io.hyperslab.tests.support.disk.SimulatedDisk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The files that every release since 0.2.0 stores beside those of {@link Specimen}. Each has three
 * records of three compressed series, and something of its own. Since they never change, nor may
 * what {@link #verify} expects of them.
 */
final class Hdf5Specimens {
  /** What a file has of its own. */
  enum Kind {
    /** netCDF-4's user-defined types. */
    TYPES,
    /** Links, a reference, a user block and a stored form. */
    LINKS,
    /** Deleted objects, space that was used twice, and a list of free space. */
    REUSED,
    /** A file of h5py's, changed. */
    FOREIGN,
    /** Its last commit is only in the journal. */
    KILLED,
    /** The same in a file of h5py's, whose journal is found from its end. */
    KILLED_FOREIGN;

    String fileName() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-') + ".bin";
    }
  }

  static final int RECORDS = 3;
  private static final int WIDTH = 64;
  private static final int BLOCK_INTS = 8192;
  private static final Region TWO = Region.at(0).sized(2);
  private static final List<String> SERIES = List.of("zstandard", "lz4", "rounded");
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();

  private Hdf5Specimens() {}

  static void write(Kind kind, Path path) throws IOException {
    if (kind == Kind.FOREIGN || kind == Kind.KILLED_FOREIGN) {
      try (InputStream in = Main.class.getResourceAsStream("plain.h5")) {
        Files.copy(in, path);
      }
      changeForeign(path);
    } else {
      Format format = kind == Kind.LINKS ? Hdf5.FORMAT : NetCdf4.FORMAT;
      ArrayFile.create(path, format, (kind == Kind.LINKS ? links() : series()).build()).close();
    }
    try (var file = ArrayFile.open(path, WRITABLE)) {
      switch (kind) {
        case TYPES -> addTypes(file);
        case LINKS -> file.write(file.variable("2026/height"), new int[] {1, 2});
        case REUSED -> reuseSpace(file);
        default -> {}
      }
      append(file, 0);
      append(file, 1);
    }
    if (kind == Kind.KILLED || kind == Kind.KILLED_FOREIGN) {
      Files.write(path, killedInTheLastCommit(path));
    } else {
      try (var file = ArrayFile.open(path, WRITABLE)) {
        append(file, 2);
      }
    }
  }

  private static Schema.Builder series() {
    var schema = Schema.builder();
    Dimension time = schema.unlimited("time");
    Dimension x = schema.dimension("x", WIDTH);
    Encoding chunks = Encoding.defaults().withChunk(Shape.of(2, WIDTH)).withShuffle();
    schema.variable("zstandard", INT32, chunks.withZstandard(3), time, x);
    schema.variable("lz4", INT32, chunks.withLz4(), time, x);
    schema.variable("rounded", FLOAT32, chunks.withBitRound(9).withDeflate(1), time, x);
    return schema;
  }

  private static Schema.Builder links() {
    Schema.Builder schema = series();
    Variable height = schema.variable("2026/height", INT32, Dimension.anonymous(2));
    schema.storedForm(height.path(), StoredForm.defaults().withByteOrder(BIG_ENDIAN));
    schema.hardLink("all/height", height);
    schema.softLink("latest", "/2026");
    schema.externalLink("2025", "archive.h5", "/2025");
    schema.attribute(Group.ROOT, Attribute.reference("default", height));
    schema.userBlock("user block".getBytes(ISO_8859_1));
    return schema;
  }

  private static void addTypes(ArrayFile file) throws IOException {
    var schema = Schema.builder();
    Dimension launch = schema.dimension("launch", 2);
    ValueType sounding =
        ValueType.Compound.builder()
            .add("station", new ValueType.FixedString(8))
            .add("height", FLOAT32)
            .build();
    Variable top = schema.variable("top", schema.type("sounding", sounding), launch);
    Variable sky = schema.variable("sky", ValueType.Enumeration.of(UINT8, "clear", "fog"), launch);
    Variable burst = schema.variable("burst", ValueType.bool(), launch);
    file.define(schema.build());
    file.writeValues(
        top,
        TWO,
        Values.Records.of("station", new Values.Texts(List.of("Lerwick", "Payerne")))
            .with("height", Numbers.of(Slab.of(new float[] {31_200, 33_450}))));
    file.writeLabels(sky, TWO, List.of("fog", "clear"));
    file.writeBooleans(burst, TWO, true, false);
  }

  private static void reuseSpace(ArrayFile file) throws IOException {
    file.define(Group.ROOT, Attribute.of("gone", "soon"));
    file.delete(addBlock(file, "first"));
    file.deleteAttribute(Group.ROOT, "gone");
    for (int commit = 0; commit <= 20; commit++) {
      file.define(Group.ROOT, Attribute.of("commits", Integer.toString(commit)));
      file.commit();
    }
    addBlock(file, "second");
  }

  private static Variable addBlock(ArrayFile file, String name) throws IOException {
    var schema = Schema.builder();
    Variable block = schema.variable(name, INT32, schema.dimension(name + "_n", BLOCK_INTS));
    file.define(schema.build());
    file.write(block, IntStream.range(0, BLOCK_INTS).map(_ -> name.length()).toArray());
    file.commit();
    return block;
  }

  private static void changeForeign(Path path) throws IOException {
    try (var file = ArrayFile.open(path, WRITABLE)) {
      file.define(series().build());
      file.writeDouble(file.variable("group/packed"), 7, 0, 1);
      file.rename(file.variable("group/names"), "words");
      file.deleteAttribute(Group.ROOT, "count");
    }
  }

  /** Returns what the earliest kill leaves that keeps the commit: none of its rewrites is made. */
  private static byte[] killedInTheLastCommit(Path path) throws IOException {
    String name = path.getFileName().toString();
    var disk = new SimulatedDisk(path.getParent());
    int instant = disk.now();
    try (var file = ArrayFile.open(disk.path(name), SimulatedDisk.OPTIONS.writable())) {
      append(file, 2);
    }
    while (true) {
      byte[] left = disk.history().afterKill(name, instant++).orElseThrow();
      try (var file = ArrayFile.open(left)) {
        if (file.shape(file.variable("lz4")).length(0) == RECORDS) {
          return left;
        }
      }
    }
  }

  /** Adds a record, and commits. Only rounding takes the fraction from the rounded series. */
  static void append(ArrayFile file, int record) throws IOException {
    for (String name : SERIES) {
      double fraction = name.equals("rounded") ? 1e-4 : 0;
      double[] row = values(record, record + 1).mapToDouble(i -> i + fraction).toArray();
      file.write(file.variable(name), Region.at(record, 0).sized(1, WIDTH), row);
    }
    file.commit();
  }

  private static IntStream values(int fromRecord, int toRecord) {
    return IntStream.range(fromRecord * WIDTH, toRecord * WIDTH).map(i -> 1 + i / 8);
  }

  /** Tells whether the anchor says that the last commit's rewrites may be incomplete. */
  static boolean hasLiveJournal(Path path) throws IOException {
    String bytes = Files.readString(path, ISO_8859_1);
    assertThat(bytes.indexOf("HSJA")).as("the anchor of %s", path).isPositive();
    return bytes.charAt(bytes.indexOf("HSJA") + 12) == 0;
  }

  static void verify(Kind kind, Path path, int records) throws IOException {
    try (var file = ArrayFile.open(path)) {
      for (String name : SERIES) {
        assertThat(file.readDoubles(name))
            .as("%s of %s", name, kind)
            .isEqualTo(values(0, records).asDoubleStream().toArray());
      }
      switch (kind) {
        case TYPES -> verifyTypes(file);
        case LINKS -> verifyLinks(file);
        case REUSED -> verifyReuse(file);
        case FOREIGN, KILLED_FOREIGN -> verifyForeign(file);
        case KILLED -> assertThat(file.recordCount()).isEqualTo(records);
      }
    }
  }

  private static void verifyTypes(ArrayFile file) throws IOException {
    Variable top = file.variable("top");
    assertThat(file.types(Group.ROOT)).containsKeys("sounding", "sky_t", "bool_t");
    assertThat(file.readMember(top, TWO, "station"))
        .isEqualTo(new Values.Texts(List.of("Lerwick", "Payerne")));
    assertThat(((Numbers) file.readMember(top, TWO, "height")).toDoubles())
        .containsExactly(31_200, 33_450);
    assertThat(file.readLabels(file.variable("sky"), TWO)).containsExactly("fog", "clear");
    assertThat(file.readBooleans(file.variable("burst"), TWO)).containsExactly(true, false);
  }

  private static void verifyLinks(ArrayFile file) throws IOException {
    for (String name : List.of("2026/height", "all/height", "latest/height")) {
      assertThat(file.readInts(name)).containsExactly(1, 2);
    }
    assertThat(file.links(Group.ROOT))
        .filteredOn(link -> link.kind() == Link.Kind.EXTERNAL)
        .singleElement()
        .satisfies(link -> assertThat(link.detail()).contains("archive.h5", "/2025"));
    assertThat(file.attribute(Group.ROOT, "default").orElseThrow().text()).endsWith("/height");
    assertThat(Files.readString(file.path(), ISO_8859_1)).startsWith("user block\0");
  }

  private static void verifyReuse(ArrayFile file) throws IOException {
    assertThat(file.find("first")).isEmpty();
    assertThat(file.attribute(Group.ROOT, "gone")).isEmpty();
    assertThat(file.attribute(Group.ROOT, "commits").orElseThrow().text()).isEqualTo("20");
    assertThat(file.readInts("second")).hasSize(BLOCK_INTS).containsOnly(6);
    assertThat(Files.size(file.path())).isLessThan(2L * BLOCK_INTS * Integer.BYTES);
  }

  private static void verifyForeign(ArrayFile file) throws IOException {
    assertThat(file.readInts("group/packed"))
        .containsExactly(1, 7, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    assertThat(file.readStrings("group/words")).containsExactly("a", "bc");
    assertThat(file.find("group/names")).isEmpty();
    assertThat(file.shape(file.variable("link"))).isEqualTo(Shape.of(2));
    assertThat(file.attribute(Group.ROOT, "title").orElseThrow().text()).isEqualTo("text");
    assertThat(file.attribute(Group.ROOT, "count")).isEmpty();
  }
}
