package io.hyperslab.h5;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.UINT8;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.hyperslab.RangeException;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.comm.Ranks;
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
import io.hyperslab.schema.StoredForm.CharacterSet;
import io.hyperslab.schema.StoredForm.Padding;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the writer stores of types, links and forms, as our own reader finds it. */
class TypesAndLinksTest {
  private static final StoredForm PLAIN = StoredForm.defaults();
  private static final FileOptions WRITABLE = FileOptions.defaults().writable();
  private static final Region TWO = Region.at(0).sized(2);

  @TempDir Path folder;

  private static Values.Texts texts(String... strings) {
    return new Values.Texts(List.of(strings));
  }

  private static Numbers ints(int... values) {
    return Numbers.of(Slab.of(values));
  }

  private ArrayFile create(Format format, Schema.Builder schema) throws IOException {
    return ArrayFile.create(path(), format, schema.build(), FileOptions.defaults().replacing());
  }

  private Path path() {
    return folder.resolve("a");
  }

  @Test
  void anExactSchemaGivesAFileWithTheSameExactSchema() throws IOException {
    var schema = Schema.builder().userBlock(new byte[] {7, 8});
    schema.softLink("z", "g/nowhere");
    ValueType pair =
        schema.type(
            "g/pair",
            ValueType.Compound.builder()
                .add("a", INT32)
                .add("b", new ValueType.VariableString())
                .build());
    schema.attribute("g/pair", Attribute.of("meaning", "a point"), PLAIN);
    Variable v =
        schema.variable(
            "v", pair, Encoding.defaults().withChunk(Shape.of(5)), Dimension.anonymous(2));
    schema.storedForm("v", PLAIN.withNamedType("g/pair").withMaximum(Shape.of(9)));
    schema.variable("small", INT32, Dimension.anonymous(2));
    schema.storedForm("small", PLAIN.compact().withByteOrder(BIG_ENDIAN).withFillValue(ints(-3)));
    schema.variable("none", INT32, Dimension.anonymous(0));
    schema.storedForm("none", PLAIN.withNullSpace());
    schema.hardLink("g/up", Group.ROOT);
    schema.externalLink("far", "c:/b.h5", "/x");
    schema.attribute(v, Attribute.reference("self", v));
    schema.attribute(
        "/", Attribute.of("f", "ab"), PLAIN.withStrings(Padding.SPACE_PADDED, CharacterSet.ASCII));
    create(Hdf5.FORMAT, schema).close();

    Schema first;
    try (ArrayFile file = ArrayFile.open(path())) {
      first = file.exactSchema();
      assertThat(file.readInts(file.variable("g/up/small"))).containsExactly(-3, -3);
    }
    assertThat(first.paths())
        .containsExactly("/z", "/g", "/v", "/small", "/none", "/far", "/g/pair", "/g/up");
    assertThat(first.aliases()).containsExactlyInAnyOrderElementsOf(schema.build().aliases());
    assertThat(first.userBlock()).hasSize(512).startsWith(7, 8, 0);
    assertThat(first.variables()).isEqualTo(schema.build().variables());
    assertThat(first.storedForm("v").orElseThrow().namedType()).contains("/g/pair");
    assertThat(first.storedForm("v").orElseThrow().maximum()).contains(Shape.of(9));
    assertThat(first.storedForm("small").orElseThrow()).matches(StoredForm::isCompact);
    assertThat(first.storedForm("small").orElseThrow().byteOrder()).contains(BIG_ENDIAN);
    assertThat(first.storedForm("none").orElseThrow()).matches(StoredForm::hasNullSpace);
    assertThat(first.storedForm("/", "f").orElseThrow().padding()).contains(Padding.SPACE_PADDED);
    assertThat(first.attributes().get("/g/pair"))
        .containsExactly(Attribute.of("meaning", "a point"));

    create(Hdf5.FORMAT, first.toBuilder()).close();
    try (ArrayFile file = ArrayFile.open(path())) {
      Schema second = file.exactSchema();
      assertThat(second.paths()).isEqualTo(first.paths());
      assertThat(second.attributes()).isEqualTo(first.attributes());
      first
          .paths()
          .forEach(name -> assertThat(second.storedForm(name)).isEqualTo(first.storedForm(name)));
    }
  }

  @Test
  void ranksReferToObjectsThatNoCommitHasPlaced() throws IOException {
    var schema = Schema.builder();
    Variable pointers =
        schema.variable("pointers", new ValueType.Reference(), Dimension.anonymous(4));
    List<String> targets = List.of("/late/0", "/late/1", "/", "");
    Ranks.threads(3)
        .run(world -> {
          try (ArrayFile file = ArrayFile.create(world, path(), Hdf5.FORMAT, schema.build())) {
            var late = Schema.builder();
            late.variable("late/0", INT32);
            late.group("late/1");
            file.define(late.build());
            file.writeStrings(
                pointers, Region.at(world.rank()).sized(1), List.of(targets.get(world.rank())));
            late = Schema.builder();
            Variable after = late.variable("after", INT32, Dimension.anonymous(999));
            file.define(late.build());
            file.writeAll(after, Region.at(333L * world.rank()).sized(333), new int[333]);
            assertThat(file.readStrings(pointers)).isEqualTo(targets);
            assertThatThrownBy(() ->
                    file.writeStrings(
                        pointers,
                        Region.at(3).sized(world.rank() / 2),
                        world.rank() == 2 ? List.of("typo") : List.of()))
                .hasMessageContaining("'typo', which does not exist");
            file.commit();
          }
        });
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.rename(file.group("late"), "early");
      file.writeStrings(pointers, Region.at(3).sized(1), List.of("after"));
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(file.readStrings(pointers)).containsExactly("/early/0", "/early/1", "/", "/after");
    }
  }

  @Test
  void anObjectLivesOnUnderItsSecondName() throws IOException {
    var schema = Schema.builder();
    Variable v = schema.variable("v", INT32, Dimension.anonymous(2));
    schema.hardLink("w", v);
    schema.softLink("s", "w");
    try (ArrayFile file = create(Hdf5.FORMAT, schema)) {
      file.write(file.variable("s"), TWO, new int[] {4, 5});
      file.delete(v);
      assertThat(file.links())
          .extracting(Link::path, Link::kind)
          .containsExactly(tuple("/w", Link.Kind.VARIABLE), tuple("/s", Link.Kind.SOFT));
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(file.readInts(file.variable("s"))).containsExactly(4, 5);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void membersLabelsAndTruthValues(boolean netCdf) throws IOException {
    Format format = netCdf ? NetCdf4.FORMAT : Hdf5.FORMAT;
    var inner = ValueType.Compound.builder().add("ok", ValueType.bool()).add("n", INT32).build();
    var outer =
        ValueType.Compound.builder()
            .add("name", new ValueType.FixedString(3000))
            .add("in", inner)
            .build();
    assertThat(outer.members().getLast().offsetBytes()).isEqualTo(3000);
    assertThat(outer.sizeBytes()).isEqualTo(3005);
    var schema = Schema.builder();
    Dimension t = schema.unlimited("t");
    Variable rows = schema.variable("rows", outer, t);
    Variable sky = schema.variable("sky", ValueType.Enumeration.of(UINT8, "clear", "fog"), t);
    Variable flags = schema.variable("flags", ValueType.bool(), t);
    create(format, schema).close();
    int count = 3000; // Several bands.
    Region all = Region.at(0).sized(count);
    List<String> names = IntStream.range(0, count).mapToObj(i -> "µ" + i).toList();
    Numbers numbers = ints(IntStream.range(0, count).toArray());
    try (ArrayFile file = ArrayFile.openOrCreate(path(), format, schema.build())) {
      Values in =
          Values.Records.of("n", numbers).with("ok", Numbers.ofBooleans(new boolean[count]));
      file.writeValues(
          rows, all, Values.Records.of("name", new Values.Texts(names)).with("in", in));
      file.writeLabels(sky, TWO, List.of("fog", "clear"));
      file.writeBooleans(flags, TWO, true, false);
      assertThatThrownBy(() -> file.writeLabels(sky, TWO, List.of("clear", "hail")))
          .isInstanceOf(RangeException.class)
          .hasMessageContaining("'hail'");
      file.writeLong(sky, 9, 2);
      file.writeLong(flags, 9, 2);
      file.commit();
    }
    try (ArrayFile file = ArrayFile.open(path())) {
      assertThat(file.readMember(rows, all, "in", "n")).isEqualTo(numbers);
      assertThat(file.readMember(rows, all, "name")).isEqualTo(new Values.Texts(names));
      assertThat(file.readMember(rows, Region.at(0).sized(0), "name")).isEqualTo(texts());
      assertThat(file.readLabels(sky, TWO)).containsExactly("fog", "clear");
      assertThat(file.readBooleans(flags, TWO)).containsExactly(true, false);
      assertThatThrownBy(() -> file.readLabels(sky, Region.at(0).sized(3)))
          .hasMessageContaining("9, which has no label");
      assertThatThrownBy(() -> file.readBooleans(flags, Region.at(0).sized(3)))
          .hasMessageContaining("9, which is neither");
      assertThatThrownBy(() -> file.readMember(rows, all, "nome"))
          .hasMessageContainingAll("no member 'nome'", "name");
    }
  }

  @Test
  void unwrittenSequencesHoldTheFillValue() throws IOException {
    var schema = Schema.builder();
    ValueType lists = new ValueType.Sequence(ValueType.of(INT32));
    Variable v = schema.variable("v", lists, schema.unlimited("t"));
    schema.attribute(
        v,
        new Attribute(
            Attribute.FILL_VALUE, lists, Shape.of(1), new Values.Sequences(List.of(ints(-1)))));
    create(NetCdf4.FORMAT, schema).close();
    try (ArrayFile file = ArrayFile.open(path(), WRITABLE)) {
      file.writeValues(v, Region.at(1).sized(1), new Values.Sequences(List.of(ints(2, 3))));
      assertThat(file.readValues(v, TWO))
          .isEqualTo(new Values.Sequences(List.of(ints(-1), ints(2, 3))));
    }
  }

  /** An integer of 17 bits from bit 3 of three bytes, and IEEE's half float behind a spare byte. */
  @Test
  void numbersOfOddWidthsAreRoundedOrRefused() throws IOException {
    byte[] integer = {0x10, 9, 0, 0, 3, 0, 0, 0, 3, 0, 17, 0};
    byte[] half = {0x11, 0x20, 23, 0, 3, 0, 0, 0, 8, 0, 16, 0, 18, 5, 8, 10, 15, 0, 0, 0};
    int count = 5000;
    var schema = Schema.builder();
    Variable whole = schema.variable("whole", INT32, Dimension.anonymous(count));
    Variable real = schema.variable("real", FLOAT32, Dimension.anonymous(count));
    schema.storedForm("whole", PLAIN.withDatatypeMessage(Numbers.of(Slab.of(integer))));
    schema.storedForm("real", PLAIN.withDatatypeMessage(Numbers.of(Slab.of(half))));
    var random = new Random(16);
    int[] ints = random.ints(count, -1 << 16, 1 << 16).toArray();
    float[] floats = new float[count];
    float[] nearest = new float[count];
    for (int i = 0; i < count; i++) {
      floats[i] = Math.scalb((float) random.nextInt(-4095, 4096), random.nextInt(-38, 4));
    }
    System.arraycopy(
        new float[] {Float.NaN, Float.NEGATIVE_INFINITY, -0f, 65_519}, 0, floats, 0, 4);
    for (int i = 0; i < count; i++) {
      nearest[i] = Float.float16ToFloat(Float.floatToFloat16(floats[i]));
    }
    try (ArrayFile file = create(Hdf5.FORMAT, schema)) {
      file.write(whole, Slab.of(ints));
      file.write(real, Slab.of(floats));
      assertThatThrownBy(() -> file.writeLong(whole, 1 << 16, 0))
          .isInstanceOf(RangeException.class);
      assertThatThrownBy(() -> file.writeDouble(real, 65_520, 0))
          .isInstanceOf(RangeException.class);
      file.commit();
      assertThat(file.readInts(whole)).isEqualTo(ints);
      assertThat(file.readFloats(real)).isEqualTo(nearest);
    }
  }

  @Test
  void whatAFormatCannotHoldIsRefusedByName() {
    var netCdf = new LinkedHashMap<String, Consumer<Schema.Builder>>();
    netCdf.put("has no links", s -> s.softLink("s", "v"));
    netCdf.put(
        "has no Reference", s -> s.attribute(Group.ROOT, Attribute.reference("r", Group.ROOT)));
    netCdf.put("only a compound", s -> s.type("t", ValueType.of(INT32)));
    netCdf.put("'-'", s -> s.variable("v", ValueType.Enumeration.of(UINT8, "-")));
    netCdf.put("no groups", s -> s.classicModel().group("g"));
    netCdf.put("no INT64", s -> s.classicModel().variable("v", INT64));
    netCdf.put("cannot share a name", s -> s.type(s.dimension("x", 1).name(), ValueType.bool()));
    netCdf.put(
        "/x:CLASS",
        s -> s.attribute(s.variable("x", INT32, s.dimension("x", 1)), "CLASS", "IMAGE"));
    netCdf.put("/v:CLASS", s -> s.attribute(s.variable("v", INT32), "CLASS", "DIMENSION_SCALE"));
    netCdf.forEach((reason, bad) -> refuses(NetCdf4.FORMAT, reason, bad));

    var forms = new LinkedHashMap<String, StoredForm>();
    forms.put("at most 65531 bytes", PLAIN.compact());
    forms.put("null dataspace", PLAIN.withNullSpace());
    forms.put("needs a chunk shape", PLAIN.withMaximum(Shape.of(20_000)));
    forms.put("another rank", PLAIN.withShape(Shape.of(1, 1)));
    forms.put("which is none", PLAIN.withNamedType("missing"));
    forms.put("but its form stores", PLAIN.withNamedType("t"));
    forms.put(
        "no valid datatype message", PLAIN.withDatatypeMessage(Numbers.of(Slab.of(new byte[3]))));
    forms.forEach((reason, form) ->
        refuses(
            Hdf5.FORMAT,
            reason,
            s -> {
              s.type("t", ValueType.bool());
              s.storedForm(s.variable("v", INT32, Dimension.anonymous(16_383)).path(), form);
            }));
    refuses(Hdf5.FORMAT, "does not exist", s -> s.hardLink("w", new Group("missing")));
    refuses(
        Hdf5.FORMAT,
        "does not exist",
        s -> s.attribute(Group.ROOT, Attribute.reference("r", new Group("missing"))));
    refuses(Hdf5.FORMAT, "holds no NUL", s -> s.softLink("s", "a\0b"));
    refuses(
        Hdf5.FORMAT,
        "signature",
        s -> s.userBlock(new byte[] {-119, 'H', 'D', 'F', 13, 10, 26, 10}));
  }

  private void refuses(Format format, String reason, Consumer<Schema.Builder> definitions) {
    var schema = Schema.builder();
    definitions.accept(schema);
    assertThatThrownBy(() -> create(format, schema)).as(reason).hasMessageContaining(reason);
    assertThat(folder).isEmptyDirectory();
  }
}
