package io.hyperslab.tests.array;

import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.INT8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Encoding;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.StoredForm;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

class SerialisationTest {
  private static Object shipped(Object value) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return in.readObject();
    }
  }

  @Test
  void shapesAndRegionsComeBackEqual() throws Exception {
    for (Object value :
        List.of(Shape.of(), Shape.of(3, 0), Region.at(1, 2).sized(3, 4).strided(5, 1))) {
      assertThat(shipped(value)).isEqualTo(value);
    }
  }

  @Test
  void aSchemaComesBackWithEveryPart() throws Exception {
    var builder = Schema.builder().userBlock(new byte[] {1, 2}).classicModel();
    Encoding encoding =
        Encoding.defaults().withChunk(Shape.of(1, 2)).withShuffle().withDeflate(4).withBitRound(9);
    Variable grid =
        builder.variable(
            "g/grid", FLOAT32, encoding, builder.unlimited("time"), builder.dimension("x", 4));
    List<ValueType> types =
        List.of(
            ValueType.bool(),
            new ValueType.FixedString(3),
            new ValueType.VariableString(),
            new ValueType.BitField(INT8),
            new ValueType.FixedArray(Shape.of(2), ValueType.of(INT8)),
            new ValueType.Sequence(ValueType.of(INT8)),
            new ValueType.Opaque(2, "tag"),
            new ValueType.Reference(),
            new ValueType.Compound(List.of(new ValueType.Member("m", 0, ValueType.bool())), 1));
    types.forEach(type -> builder.variable("v" + types.indexOf(type), type));
    ValueType row = builder.type("row", types.getLast());
    Values flags = Numbers.ofBooleans(true);
    builder
        .fillValue(grid, -1)
        .attribute(grid, Attribute.of("names", List.of("a", "b")))
        .attribute(grid, new Attribute("r", row, Shape.of(), Values.Records.of("m", flags)))
        .attribute(
            grid,
            new Attribute("s", types.get(5), Shape.of(), new Values.Sequences(List.of(flags))))
        .storedForm(
            "g/grid",
            StoredForm.defaults().withByteOrder(ByteOrder.BIG_ENDIAN).withFillValue(flags))
        .softLink("soft", "/g/grid");
    Schema schema = builder.build();

    Schema copy = (Schema) shipped(schema);
    assertThat(shipped(grid)).isEqualTo(grid);
    assertThat(copy.variables()).isEqualTo(schema.variables());
    assertThat(copy.dimensions()).isEqualTo(schema.dimensions());
    assertThat(copy.groups()).isEqualTo(schema.groups());
    assertThat(copy.attributes()).isEqualTo(schema.attributes());
    assertThat(copy.types()).isEqualTo(schema.types());
    assertThat(copy.aliases()).isEqualTo(schema.aliases());
    assertThat(copy.paths()).isEqualTo(schema.paths());
    assertThat(copy.storedForm("g/grid")).isEqualTo(schema.storedForm("g/grid"));
    assertThat(copy.storedForm("g/grid").orElseThrow().byteOrder()).contains(ByteOrder.BIG_ENDIAN);
    assertThat(copy.userBlock()).containsExactly(1, 2);
    assertThat(copy.isClassicModel()).isTrue();
  }
}
