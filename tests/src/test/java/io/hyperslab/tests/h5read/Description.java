package io.hyperslab.tests.h5read;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.hyperslab.array.ArrayFile;
import io.hyperslab.array.FileOptions;
import io.hyperslab.hint.Hints;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Dimension;
import io.hyperslab.schema.Group;
import io.hyperslab.schema.Link;
import io.hyperslab.schema.Node;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** What Hyperslab reads from a file, in the form that describe.py prints. */
final class Description {
  private static final Gson GSON = new Gson();

  private final ArrayFile file;
  private final boolean netCdf;
  private final Map<String, Object> objects = new LinkedHashMap<>();

  private Description(ArrayFile file, boolean netCdf) {
    this.file = file;
    this.netCdf = netCdf;
  }

  static ArrayFile open(Path path, String view) throws IOException {
    return ArrayFile.open(
        path, FileOptions.defaults().withHints(Hints.none().with("h5_view", view)));
  }

  /** Requires that a file reads as the reference library's description of it says. */
  static void assertEqual(Path path, String view, JsonObject references) throws IOException {
    JsonObject expected = references.getAsJsonObject(path.toString());
    JsonObject actual = of(path, view);
    assertThat(actual.keySet()).as("%s", path).isEqualTo(expected.keySet());
    for (String object : expected.keySet()) {
      for (String part : expected.getAsJsonObject(object).keySet()) {
        assertThat(actual.getAsJsonObject(object).get(part))
            .as("the %s of %s in %s", part, object, path)
            .isEqualTo(expected.getAsJsonObject(object).get(part));
      }
    }
  }

  private static JsonObject of(Path path, String view) throws IOException {
    try (ArrayFile file = open(path, view)) {
      var description = new Description(file, view.equals("netcdf4"));
      description.add(Group.ROOT);
      for (Link link : file.links()) {
        switch (link.kind()) {
          case GROUP -> description.add(new Group(link.path()));
          case VARIABLE -> description.add(file.variable(link.path()));
          case SOFT -> description.objects.put(link.path(), Map.of("soft", link.detail()));
          default -> throw new AssertionError(link);
        }
      }
      return GSON.toJsonTree(description.objects).getAsJsonObject();
    }
  }

  private void add(Group group) throws IOException {
    List<Link> links = file.links(group);
    var dimensions = new ArrayList<Object>();
    for (Dimension dimension : file.dimensions(group)) {
      dimensions.add(List.of(dimension.path(), file.length(dimension), dimension.isUnlimited()));
    }
    objects.put(
        group.path(),
        Map.of(
            "attributes", attributes(group),
            "dimensions", dimensions,
            "names", links.stream().map(Link::name).toList(),
            "variables", names(links, Link.Kind.VARIABLE),
            "groups", names(links, Link.Kind.GROUP),
            "types", file.types(group).keySet()));
  }

  private void add(Variable variable) throws IOException {
    Shape shape = file.shape(variable);
    Values values = file.readValues(variable, shape.whole());
    if (variable.type().datatype().isPresent()) {
      assertMemoryHolds(variable, values);
    }
    boolean isCharacters =
        !netCdf && values instanceof Numbers n && n.primitive() == Primitive.CHAR;
    objects.put(
        variable.path(),
        Map.of(
            "shape", shape.lengths(),
            "values", isCharacters ? strings((Numbers) values, 1) : values(values),
            "attributes", attributes(variable),
            "chunk", variable.encoding().chunk().orElse(Shape.of()).lengths(),
            "unlimited", variable.dimensions().stream().map(Dimension::isUnlimited).toList(),
            "dimensions", variable.dimensions().stream().map(Dimension::path).toList()));
  }

  /** Reading into memory takes other paths than reading values, and must agree with it. */
  private void assertMemoryHolds(Variable variable, Values values) throws IOException {
    Region whole = file.shape(variable).whole();
    int elementBytes = (int) variable.type().datatype().orElseThrow().sizeBytes();
    byte[] memory = new byte[(int) whole.elementCount() * elementBytes];
    Arrays.fill(memory, (byte) 0xa5);
    file.read(variable, whole, Slab.of(memory));
    assertThat(unpack(variable.type(), memory)).as("%s in memory", variable).isEqualTo(values);
  }

  private static Values unpack(ValueType type, byte[] packed) {
    var numbers =
        Numbers.of(type.primitive().orElse(Primitive.BYTE), MemorySegment.ofArray(packed));
    return switch (type) {
      case ValueType.FixedString(int sizeBytes) -> new Values.Texts(strings(numbers, sizeBytes));
      case ValueType.FixedArray array -> unpack(array.element(), packed);
      case ValueType.Compound compound -> {
        int strideBytes = (int) compound.datatype().orElseThrow().sizeBytes();
        var columns = new LinkedHashMap<String, Values>();
        int offsetBytes = 0;
        for (ValueType.Member member : compound.members()) {
          int sizeBytes = (int) member.type().datatype().orElseThrow().sizeBytes();
          var column = new ByteArrayOutputStream();
          for (int at = offsetBytes; at < packed.length; at += strideBytes) {
            column.write(packed, at, sizeBytes);
          }
          columns.put(member.name(), unpack(member.type(), column.toByteArray()));
          offsetBytes += sizeBytes;
        }
        yield new Values.Records(columns);
      }
      default -> numbers;
    };
  }

  private List<Object> attributes(Node owner) throws IOException {
    var described = new ArrayList<Object>();
    for (Attribute attribute : file.attributes(owner)) {
      boolean isText = attribute.type().equals(ValueType.of(Primitive.CHAR));
      Object values = isText ? List.of(attribute.text()) : values(attribute.values());
      long[] shape = isText ? new long[0] : attribute.shape().lengths();
      described.add(
          List.of(attribute.name(), netCdf ? values : Map.of("shape", shape, "values", values)));
    }
    return described;
  }

  private static List<String> names(List<Link> links, Link.Kind kind) {
    return links.stream().filter(link -> link.kind() == kind).map(Link::name).toList();
  }

  private static List<String> strings(Numbers characters, int width) {
    byte[] bytes = characters.bits().toArray(JAVA_BYTE);
    return IntStream.range(0, bytes.length / width)
        .mapToObj(i -> Utf8.decode(bytes, i * width, width).replaceAll("\0+$", ""))
        .toList();
  }

  private static Object values(Values values) {
    return switch (values) {
      case Numbers numbers -> bits(numbers);
      case Values.Texts(List<String> strings) -> strings;
      case Values.Sequences(List<Values> items) -> items.stream().map(Description::values).toList();
      case Values.Records records -> {
        var columns = new LinkedHashMap<String, Object>();
        records.columns().forEach((name, column) -> columns.put(name, values(column)));
        yield columns;
      }
    };
  }

  private static String bits(Numbers numbers) {
    Primitive type = numbers.primitive();
    String kind =
        type == Primitive.BYTE || type == Primitive.CHAR
            ? "bytes"
            : type.name().substring(0, 1).toLowerCase(Locale.ROOT) + type.sizeBytes();
    byte[] bytes = new byte[(int) numbers.bits().byteSize()];
    type.over(numbers.bits()).pack(MemorySegment.ofArray(bytes), 0, LITTLE_ENDIAN);
    return kind + ":" + HexFormat.of().formatHex(bytes.length <= 64 ? bytes : sha256(bytes));
  }

  private static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
