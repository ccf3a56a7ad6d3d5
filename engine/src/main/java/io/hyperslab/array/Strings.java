package io.hyperslab.array;

import io.hyperslab.RangeException;
import io.hyperslab.internal.text.Utf8;
import io.hyperslab.pack.Primitive;
import io.hyperslab.pack.Region;
import io.hyperslab.pack.Shape;
import io.hyperslab.schema.ValueType;
import io.hyperslab.schema.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Strings in rows of fixed width, padded with NULs. */
final class Strings {
  private Strings() {}

  static boolean isCharacters(Variable variable) {
    return variable.type().primitive().orElse(null) == Primitive.CHAR;
  }

  static Variable requireText(Variable variable) {
    return switch (variable.type()) {
      case ValueType.FixedString _, ValueType.VariableString _, ValueType.Reference _ -> variable;
      default ->
          throw new IllegalArgumentException(
              variable + " holds no text; use readValues, or the calls for numbers");
    };
  }

  /** Returns the length of the rows of an array of characters, netCDF's string member; else 0. */
  static int rowWidth(ValueType type) {
    return type instanceof ValueType.FixedArray(Shape shape, ValueType element)
            && shape.rank() > 0
            && (element.equals(new ValueType.FixedString(1))
                || element.equals(ValueType.of(Primitive.CHAR)))
        ? (int) shape.length(shape.rank() - 1)
        : 0;
  }

  /** Returns the length of a region's rows. */
  static int width(Region region) {
    return region.rank() == 0 ? 1 : Math.toIntExact(region.count(region.rank() - 1));
  }

  /** Returns the number of a region's rows. */
  static long rows(Region region) {
    long[] counts = region.shape().lengths();
    return Arrays.stream(counts, 0, Math.max(0, counts.length - 1)).reduce(1, Math::multiplyExact);
  }

  static List<String> split(byte[] characters, Region region) {
    var strings = new ArrayList<String>();
    int width = width(region);
    long rows = rows(region);
    for (int row = 0; row < rows; row++) {
      int length = 0;
      while (length < width && characters[row * width + length] != 0) {
        length++;
      }
      strings.add(Utf8.decode(characters, row * width, length));
    }
    return strings;
  }

  static byte[] join(List<String> strings, int width, Variable variable) throws RangeException {
    byte[] characters = new byte[Math.multiplyExact(strings.size(), width)];
    for (int row = 0; row < strings.size(); row++) {
      byte[] text = Utf8.encode(strings.get(row));
      if (text.length > width) {
        throw new RangeException(
            "variable '%s': string %s takes %s bytes, but has room for %s"
                .formatted(variable.path(), row, text.length, width));
      }
      System.arraycopy(text, 0, characters, row * width, text.length);
    }
    return characters;
  }
}
