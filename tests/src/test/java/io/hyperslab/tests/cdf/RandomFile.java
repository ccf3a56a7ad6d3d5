package io.hyperslab.tests.cdf;

import static io.hyperslab.pack.Primitive.CHAR;
import static io.hyperslab.pack.Primitive.FLOAT32;
import static io.hyperslab.pack.Primitive.FLOAT64;
import static io.hyperslab.pack.Primitive.INT16;
import static io.hyperslab.pack.Primitive.INT32;
import static io.hyperslab.pack.Primitive.INT64;
import static io.hyperslab.pack.Primitive.INT8;
import static io.hyperslab.pack.Primitive.UINT16;
import static io.hyperslab.pack.Primitive.UINT32;
import static io.hyperslab.pack.Primitive.UINT64;
import static io.hyperslab.pack.Primitive.UINT8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.array.ArrayFile;
import io.hyperslab.cdf.Cdf;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.Schema;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A seeded schema and values for it, with a description in the form that mirror.py prints. */
final class RandomFile {
  private static final List<Primitive> TYPES =
      List.of(INT8, CHAR, INT16, INT32, FLOAT32, FLOAT64, UINT8, UINT16, UINT32, INT64, UINT64);
  private static final List<String> STEMS =
      List.of("a", "_b", "long_name", "2m", "with space", "a:b", "é", "温度", "q\"(", "x-y.z");
  private static final List<String> TEXTS =
      List.of("", "K", "m/s", "µm", "two\nlines\n", "a \"quote\" \\ ; // }", "\ttab's");

  private final Random random;
  private final Cdf format;
  private final long records;
  private final Schema.Builder builder = Schema.builder();
  private final Map<Variable, Numbers> data = new LinkedHashMap<>();
  private int names;

  RandomFile(long seed) {
    random = new Random(seed * 7919);
    format = Cdf.values()[(int) (seed % 3)];
    records = random.nextInt(4);
    var fixed = new ArrayList<Dimension>();
    for (int left = random.nextInt(5); left > 0; left--) {
      fixed.add(builder.dimension(name(), 1 + random.nextInt(7)));
    }
    List<Dimension> time = random.nextInt(4) > 0 ? List.of(builder.unlimited(name())) : List.of();
    addAttributes(Group.ROOT);
    for (int left = random.nextInt(9); left > 0; left--) {
      var axes = new ArrayList<>(random.nextBoolean() ? time : List.<Dimension>of());
      for (int more = fixed.isEmpty() ? 0 : random.nextInt(4); more > 0; more--) {
        axes.add(pick(fixed));
      }
      Primitive type = type();
      Variable variable = builder.variable(name(), type, axes.toArray(Dimension[]::new));
      if (type != CHAR && random.nextBoolean()) {
        builder.attribute(variable, Attribute.of(Attribute.FILL_VALUE, numbers(type, 1)));
      }
      addAttributes(variable);
      data.put(variable, numbers(type, whole(variable).elementCount()));
    }
  }

  void write(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.create(path, format, builder.build())) {
      for (var entry : data.entrySet()) {
        file.write(entry.getKey(), whole(entry.getKey()), entry.getValue().bits());
      }
    }
  }

  List<String> description() {
    return describe(builder.build(), data);
  }

  static List<String> describe(Path path) throws IOException {
    try (ArrayFile file = ArrayFile.open(path)) {
      var data = new LinkedHashMap<Variable, Numbers>();
      for (Variable variable : file.variables()) {
        data.put(variable, (Numbers) file.readValues(variable, file.shape(variable).whole()));
      }
      return describe(file.schema(), data);
    }
  }

  private static List<String> describe(Schema schema, Map<Variable, Numbers> data) {
    var lines = new ArrayList<String>();
    for (Dimension axis : schema.dimensions()) {
      Object length = axis.isUnlimited() ? "unlimited" : axis.fixedLength().getAsLong();
      lines.add("dimension " + axis.name() + " " + length);
    }
    describeAttributes(schema, Group.ROOT, lines);
    for (Variable variable : schema.variables()) {
      String axes = String.join(", ", variable.dimensions().stream().map(Dimension::name).toList());
      lines.add("variable %s(%s) %s".formatted(variable.name(), axes, hex(data.get(variable))));
      describeAttributes(schema, variable, lines);
    }
    return lines;
  }

  private static void describeAttributes(Schema schema, Node owner, List<String> lines) {
    for (Attribute found : schema.attributes(owner)) {
      // netCDF4-python stores empty text as one NUL.
      boolean isText = found.type().equals(ValueType.of(CHAR));
      Values values = (isText ? Attribute.of(found.name(), found.text()) : found).values();
      lines.add("attribute %s:%s %s".formatted(owner.name(), found.name(), hex((Numbers) values)));
    }
  }

  private static String hex(Numbers numbers) {
    return numbers.primitive() + " " + HexFormat.of().formatHex(numbers.bits().toArray(JAVA_BYTE));
  }

  private Region whole(Variable variable) {
    Stream<Dimension> axes = variable.dimensions().stream();
    return Shape.of(axes.mapToLong(axis -> axis.fixedLength().orElse(records)).toArray()).whole();
  }

  private void addAttributes(Node owner) {
    for (int left = random.nextInt(4); left > 0; left--) {
      Primitive type = type();
      builder.attribute(
          owner,
          type == CHAR
              ? Attribute.of(name(), pick(TEXTS))
              : Attribute.of(name(), numbers(type, 1 + random.nextInt(5))));
    }
  }

  private Numbers numbers(Primitive type, long count) {
    byte[] bits = new byte[(int) (count * type.sizeBytes())];
    random.nextBytes(bits);
    for (int i = 0; (type == FLOAT32 || type == FLOAT64) && i < bits.length; i += 4) {
      // No NaN, whose payload need not survive a trip through a register.
      bits[i + 3] &= (byte) 0xFE;
    }
    return Numbers.of(type, MemorySegment.ofArray(bits));
  }

  private Primitive type() {
    return pick(format == Cdf.V5 ? TYPES : TYPES.subList(0, 6));
  }

  private String name() {
    return pick(STEMS) + names++;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
