package io.hyperslab.tools;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.text.CdlNumbers;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.internal.text.PrintfFormat;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Spells single values of any type. */
final class CdlValues {
  private final IdentityHashMap<ValueType.Enumeration, Map<Long, String>> constants =
      new IdentityHashMap<>();
  private final BiFunction<ValueType.Enumeration, String, String> constantNames;
  private @Nullable PrintfFormat format;
  private @Nullable CdlTimes times;

  /** Takes the spelling of each enumeration's constants. */
  CdlValues(BiFunction<ValueType.Enumeration, String, String> constantNames) {
    this.constantNames = constantNames;
  }

  /** Spells a variable of plain numbers as dates, or else as its {@code C_format} says. */
  CdlValues(CdlTypes types, ValueType type, List<Attribute> attributes, @Nullable CdlTimes times) {
    this(types::constant);
    if (type instanceof ValueType.Atomic(Primitive stored) && stored != Primitive.CHAR) {
      String wanted = CdlAttributes.text(attributes, "C_format");
      format = wanted.isEmpty() ? null : PrintfFormat.parse(wanted, stored).orElse(null);
      this.times = times;
    }
  }

  /** Returns the number of elements in a list of values. */
  static int count(ValueType type, Values values) {
    return switch (type) {
      case ValueType.FixedArray(Shape shape, ValueType element) ->
          count(element, values) / (int) Math.max(1, shape.elementCount());
      case ValueType.Opaque opaque -> ((Numbers) values).count() / Math.max(1, opaque.sizeBytes());
      case ValueType.Compound(List<ValueType.Member> members, long _) ->
          members.isEmpty()
              ? 0
              : count(members.getFirst().type(), column(values, members.getFirst()));
      case ValueType.Sequence _ -> ((Values.Sequences) values).items().size();
      default ->
          values instanceof Numbers numbers
              ? numbers.count()
              : ((Values.Texts) values).strings().size();
    };
  }

  /** Spells one element, whose type the reader knows from elsewhere. */
  String element(ValueType type, Values values, int index) {
    return switch (type) {
      case ValueType.Enumeration enumeration ->
          constant(enumeration, ((Numbers) values).getLong(index));
      case ValueType.Opaque(int sizeBytes, String _) ->
          "0X" + HexFormat.of().withUpperCase().formatHex(bytes(values, index, sizeBytes));
      case ValueType.Compound compound -> {
        var text = new StringJoiner(", ", "{", "}");
        for (ValueType.Member member : compound.members()) {
          text.add(member(member.type(), column(values, member), index));
        }
        yield text.toString();
      }
      case ValueType.FixedArray _ -> "{" + member(type, values, index) + "}";
      case ValueType.Sequence(ValueType item) -> {
        Values items = ((Values.Sequences) values).items().get(index);
        yield list(item, items, 0, count(item, items));
      }
      default ->
          values instanceof Numbers numbers
              ? styled(numbers, index)
              : CdlText.quoted(((Values.Texts) values).strings().get(index));
    };
  }

  /** Spells one number of an attribute, with the suffix that gives its type. */
  static String typed(Numbers numbers, int index) {
    return CdlNumbers.typed(numbers.primitive(), numbers.getLong(index), numbers.getDouble(index));
  }

  private String styled(Numbers numbers, int index) {
    String date = times == null ? null : times.spell(numbers, index);
    if (date != null) {
      return date;
    }
    if (format == null || !Double.isFinite(numbers.getDouble(index))) {
      return number(numbers, index);
    }
    return Elements.isFloating(numbers.primitive())
        ? format.format(numbers.getDouble(index))
        : format.format(numbers.getLong(index));
  }

  static String number(Numbers numbers, int index) {
    return switch (numbers.primitive()) {
      case FLOAT16, FLOAT32 -> CdlNumbers.data(numbers.getDouble(index), true);
      case FLOAT64 -> CdlNumbers.data(numbers.getDouble(index), false);
      case CHAR -> CdlText.quoted(bytes(numbers, index, 1), "");
      default -> CdlNumbers.integer(numbers.primitive(), numbers.getLong(index));
    };
  }

  private String member(ValueType type, Values values, int index) {
    if (type instanceof ValueType.FixedString && !CdlTypes.isCharacter(type)) {
      return list(type, values, index, 1);
    }
    if (!(type instanceof ValueType.FixedArray(Shape shape, ValueType element))) {
      return element(type, values, index);
    }
    int count = (int) shape.elementCount();
    if (!CdlTypes.isCharacter(element)) {
      return list(element, values, index * count, count);
    }
    int rowLength = (int) Math.max(1, shape.length(shape.rank() - 1));
    var rows = new StringJoiner(", ", "{", "}");
    for (int row = 0; row < count / rowLength; row++) {
      rows.add(CdlText.quoted(bytes(values, index * (count / rowLength) + row, rowLength), ""));
    }
    return rows.toString();
  }

  private String list(ValueType type, Values values, int first, int count) {
    var text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < count; i++) {
      text.add(element(type, values, first + i));
    }
    return text.toString();
  }

  private String constant(ValueType.Enumeration type, long value) {
    Map<Long, String> names = constants.get(type);
    if (names == null) {
      names = new HashMap<>();
      for (var constant : type.constants().entrySet()) {
        names.putIfAbsent(constant.getValue(), constantNames.apply(type, constant.getKey()));
      }
      constants.put(type, names);
    }
    String name = names.get(value);
    return name == null ? CdlNumbers.integer(type.base(), value) : name;
  }

  private static Values column(Values records, ValueType.Member member) {
    return Objects.requireNonNull(((Values.Records) records).columns().get(member.name()));
  }

  private static byte[] bytes(Values values, int index, int sizeBytes) {
    if (values instanceof Values.Texts characters) {
      byte[] row = new byte[sizeBytes];
      for (int i = 0; i < sizeBytes; i++) {
        byte[] one = characters.bytes(index * sizeBytes + i);
        row[i] = one.length == 0 ? 0 : one[0];
      }
      return row;
    }
    return ((Numbers) values)
        .bits()
        .asSlice((long) index * sizeBytes, sizeBytes)
        .toArray(JAVA_BYTE);
  }
}
