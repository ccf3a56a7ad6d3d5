package io.hyperslab.array;

import io.hyperslab.HyperslabException;
import io.hyperslab.internal.arrays.convert.Elements;
import io.hyperslab.internal.text.CdlText;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Slab;
import io.hyperslab.schema.Attribute;
import io.hyperslab.schema.Numbers;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Values;
import io.hyperslab.schema.Variable;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The attributes that say how a variable's numbers are coded, however their writer typed them. */
record CodingAttributes(Contents file, Variable variable) {
  /** Returns an attribute's numbers, or those that its text spells; null if it has none. */
  @Nullable Numbers numbers(String name) throws IOException {
    Attribute attribute = file.attribute(variable, name).orElse(null);
    if (attribute == null) {
      return null;
    }
    String text = text(attribute);
    Numbers numbers = text == null ? null : spelled(text);
    if (text == null && attribute.values() instanceof Numbers stored) {
      if (attribute.type() instanceof ValueType.Opaque wide && wide.isFloat()) {
        numbers = Numbers.of(Slab.of(wide.toDoubles(stored)));
      } else if (attribute.type().primitive().isPresent()) {
        numbers = stored;
      }
    }
    return numbers == null || numbers.count() == 0 ? null : numbers;
  }

  /** Returns the one finite number of an attribute that every value depends on, if it is there. */
  @Nullable Numbers factor(String name) throws IOException {
    Numbers numbers = numbers(name);
    if (numbers == null
        ? file.attribute(variable, name).isPresent()
        : !Double.isFinite(numbers.getDouble(0))
            || Arrays.stream(numbers.toDoubles()).distinct().count() > 1) {
      throw fault(name, "is not one finite number");
    }
    return numbers;
  }

  /** Returns what {@code _Unsigned} says, if it is there. */
  @Nullable Boolean unsigned() throws IOException {
    Attribute flag = file.attribute(variable, "_Unsigned").orElse(null);
    if (flag == null) {
      return null;
    }
    String text = String.valueOf(text(flag)).strip().toLowerCase(Locale.ROOT);
    if (text.equals("true") || text.equals("false")) {
      return text.equals("true");
    }
    Numbers number = numbers("_Unsigned");
    if (number == null
        || number.count() > 1
        || (number.getDouble(0) != 0 && number.getDouble(0) != 1)) {
      throw fault("_Unsigned", "is neither true nor false");
    }
    return number.getDouble(0) == 1;
  }

  /** Blames the file for one of the variable's attributes. */
  HyperslabException fault(String name, String problem) throws IOException {
    String shown =
        file.attribute(variable, name).map(Attribute::toString).orElse(CdlText.name(name));
    return new HyperslabException(
        "%s: variable '%s' cannot be decoded, since its attribute %s %s; readDoubles gives the stored numbers"
            .formatted(file.path(), variable.path(), shown, problem));
  }

  static boolean isFloating(Numbers numbers) {
    return Elements.isFloating(numbers.primitive());
  }

  private static @Nullable String text(Attribute attribute) {
    if (attribute.values() instanceof Values.Texts(List<String> strings)) {
      return String.join(" ", strings);
    }
    return attribute.type().primitive().orElse(null) == Primitive.CHAR ? attribute.text() : null;
  }

  private static @Nullable Numbers spelled(String text) {
    String[] words = text.strip().split("[,\\s]+", -1);
    try {
      return text.matches("[-+,\\s\\d]+") && Arrays.stream(words).allMatch(CodingAttributes::isLong)
          ? Numbers.of(Slab.of(Arrays.stream(words).mapToLong(Long::parseLong).toArray()))
          : Numbers.of(Slab.of(Arrays.stream(words).mapToDouble(Double::parseDouble).toArray()));
    } catch (NumberFormatException _) {
      return null;
    }
  }

  private static boolean isLong(String digits) {
    return new BigInteger(digits).bitLength() < Long.SIZE;
  }
}
